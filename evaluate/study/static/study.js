// The participant's page: which stage shows, moving between questions, and saving.

import { byId, call, count, el, fill, inTurn, onKeys } from "/shared/page.js";
import { loadImage } from "/shared/viewer.js";
import { beginVisit, endVisit } from "./clock.js";
import { showBackground, showConsent } from "./forms.js";
import { imageUrl, QuestionView } from "./question.js";

let questions = [];
let position = null;
let view = null;
const unsaved = new Set();
const isDone = (question) => question.answer !== null && question.confidence !== null;

const inOrder = inTurn((error) => {
  const again = el(
    "button",
    { onclick: () => (unsaved.size && error.status !== 409 ? run(save) : location.reload()) },
    "Try again",
  );
  const reason = error.status === 404 ? "This link no longer works." : error.message;
  const loss = unsaved.size ? "Your last change is not saved yet." : "";
  fill(byId("failure"), el("span.grow", {}, `${reason} ${loss}`), again).hidden = false;
  byId("saved").textContent = unsaved.size ? "Not saved" : "";
});
const run = (task) =>
  inOrder(async () => {
    await task();
    byId("failure").hidden = true;
  });

async function enter(state) {
  document.title = byId("title").textContent = state.title;
  byId("who").textContent = `Participant ${state.name}`;
  byId("credits").textContent = state.credits.length ? `Drawings: ${state.credits.join("; ")}` : "";
  byId("total").textContent = count(state.total, "question");
  for (const main of document.querySelectorAll("main")) main.hidden = main.id !== state.stage;
  byId("working").hidden = state.stage !== "questions";
  byId("overview").close();
  const post = (path, body) => run(async () => enter(await call(path, body)));
  if (state.stage === "consent") showConsent(state.consent, () => post("consent", {}));
  if (state.stage === "background") showBackground(state.background, (answers) => post("background", { answers }));
  ({ questions } = state);
  view = null;
  if (state.stage !== "questions") return;
  const open = questions.findIndex((question) => !isDone(question));
  if (questions.every((question) => question.answer === null)) byId("help").showModal();
  await go(open < 0 ? questions.length - 1 : open);
  if (open < 0) showOverview();
}

async function save() {
  for (const place of unsaved) {
    const reply = () => (({ answer, confidence, note }) => ({ answer, confidence, note }))(questions[place]);
    const sent = reply();
    await call(`questions/${place}/answer`, sent, { keepalive: true });
    if (JSON.stringify(sent) === JSON.stringify(reply())) unsaved.delete(place);
  }
  if (!unsaved.size) byId("saved").textContent = "Saved";
}

async function go(place) {
  await save();
  const startClock = await beginVisit(place);
  position = place;
  view = new QuestionView(questions[place], place, () => {
    unsaved.add(place);
    byId("saved").textContent = "Saving…";
    update();
    run(save);
  });
  view.loaded.then(() => {
    startClock();
    for (let number = 0; number < questions[place + 1]?.images; number++) loadImage(imageUrl(place + 1, number));
  });
  byId("position").textContent = `Question ${place + 1} of ${questions.length}`;
  byId("saved").textContent = "";
  update();
}

function update() {
  const done = questions.filter(isDone).length;
  byId("answered").textContent = `${done} of ${questions.length} answered`;
  byId("meter").style.width = `${(100 * done) / questions.length}%`;
  byId("previous").disabled = position === 0;
  byId("next").classList.toggle("primary", isDone(questions[position]));
  byId("next").firstChild.data = questions[position].answer === null ? "Skip" : "Next";
}

function showOverview() {
  const open = questions.filter((question) => !isDone(question)).length;
  byId("overview-title").textContent = open ? `${count(open, "question")} to go` : "You have answered every question";
  byId("overview-text").textContent = open
    ? "Filled squares are answered. Choose any question to open it."
    : "Look at any again, or hand your answers in. After that they cannot be changed.";
  const square = (question, place) => {
    const onclick = () => {
      byId("overview").close();
      if (place !== position) run(() => go(place));
    };
    const label = `Question ${place + 1}, ${isDone(question) ? "answered" : "open"}`;
    return el(
      isDone(question) ? "button.done" : "button",
      { onclick, "aria-label": label, "aria-current": place === position },
      place + 1,
    );
  };
  fill(byId("squares"), questions.map(square));
  byId("finish").disabled = open > 0;
  byId("overview").showModal();
  byId("squares").children[position].focus();
}

async function next() {
  const { answer, confidence } = questions[position];
  if (answer !== null && confidence === null) {
    byId("saved").textContent = "Say how sure you are";
    return byId("confidence").animate({ opacity: [1, 0.3, 1] }, { duration: 300, iterations: 2 });
  }
  return position + 1 < questions.length ? go(position + 1) : showOverview();
}
const previous = () => position > 0 && go(position - 1);

byId("next").onclick = () => run(next);
byId("answer").oninput = () => (byId("next").firstChild.data = "Next"); // a text is saved only on leaving its field
byId("previous").onclick = () => run(previous);
byId("show-overview").onclick = showOverview;
byId("show-help").onclick = () => byId("help").showModal();
byId("finish").onclick = () =>
  run(async () => {
    byId("overview").close();
    await save();
    await endVisit();
    await enter(await call("finish", {}));
  });
for (const dialog of document.querySelectorAll("dialog")) {
  dialog.onclose = () => {
    document.activeElement.blur();
    view?.focus();
  };
}
byId("questions").onkeydown = (event) => {
  if (event.key !== "Enter" || !event.target.matches("input")) return;
  event.stopPropagation();
  event.target.blur(); // saves the text, and gives the keys back
};
onKeys((key, event) => {
  const move = { Enter: next, ArrowRight: next, ArrowLeft: previous }[key];
  if (!view || !(move || view.keys.has(key))) return false;
  if (!event.repeat) run(move ?? (() => view?.keys.get(key)?.()));
  return true;
});
new ResizeObserver(() => view?.arrange()).observe(byId("images"));
addEventListener("beforeunload", (event) => {
  document.activeElement.blur();
  if (unsaved.size) event.preventDefault();
});

run(async () => enter(await call("state")));
