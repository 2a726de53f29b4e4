// The two pages before the questions.

import { byId, el, fill } from "/shared/page.js";

/** Show the consent text. A line that starts with # is a heading, and one with - or * a list item. */
export function showConsent(text, agree) {
  const blocks = text.split(/\r?\n\s*\n|\r?\n(?=#+ |\s*[-*•] )|(?<=^#+ .*)\r?\n/m).map((block) => {
    const [, sign, words] = block.trim().match(/^(?:(#+|[-*•]) +)?(.*)$/s);
    return el(!sign ? "p" : sign[0] === "#" ? "h3" : "p.listed", { dir: "auto" }, words);
  });
  fill(byId("consent-text"), blocks);
  byId("consent-form").onsubmit = (event) => {
    event.preventDefault();
    agree();
  };
}

export function showBackground(questions, send) {
  const field = ({ key: name, text, choices }) =>
    el(
      "fieldset",
      {},
      el("legend", {}, text),
      choices.map((value) =>
        el("label.option", {}, el("input", { type: "radio", name, value, required: true }), value),
      ),
      !choices.length &&
        el("input", { type: "number", name, min: 0, max: 80, step: "any", required: true, "aria-label": text }),
    );
  const form = fill(
    byId("background-form"),
    questions.map(field),
    el(".row", {}, el("span.grow"), el("button.primary", {}, "Continue")),
  );
  form.onsubmit = (event) => {
    event.preventDefault();
    const given = new FormData(form);
    send(
      Object.fromEntries(
        questions.map(({ key, choices }) => [key, choices.length ? given.get(key) : Number(given.get(key))]),
      ),
    );
  };
}
