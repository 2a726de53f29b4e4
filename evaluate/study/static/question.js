// One question on the page: its images, and the controls that change its answer.

import { arrange, byId, el, fill } from "/shared/page.js";
import { paintDot, Viewer } from "/shared/viewer.js";

const SURE = ["Guess", "Unsure", "Fairly sure", "Sure", "Certain"];
const MARK = "#0a9458"; // the questions' own marks are red and blue
const HANDLE = 12; // screen pixels within which a press takes hold of a mark

export const imageUrl = (position, number) => `questions/${position}/images/${number}`;

export class QuestionView {
  #enlarged = null;

  /** `question` is changed in place, and `onChange()` is called after each change. */
  constructor(question, position, onChange) {
    Object.assign(this, { question, onChange });
    const { type, answer, choices } = question;
    this.marks = answer && type === "point" ? [answer] : answer && type === "line" ? [...answer] : []; // in 0 to 1000
    this.tiles = Array.from({ length: question.images }, (_, number) => this.#tile(position, number));
    this.loaded = Promise.all(this.tiles.map(({ viewer }) => viewer.loaded)).then(() => this.arrange());
    fill(
      byId("images"),
      this.tiles.map(({ element }) => element),
    );
    fill(byId("prompt"), sentences(question.prompt));

    const initials = (choices ?? []).map((choice) => choice[0]?.toLowerCase());
    const distinct = new Set(initials).size === initials.length && initials.every((one) => /[a-z]/.test(one));
    this.keys = new Map();
    const option = (field, value, label, key) => {
      const choose = () => this.#set(field, value);
      if (key) this.keys.set(key, choose);
      const hint = key && key !== label.toLowerCase() && el("kbd", {}, key.toUpperCase());
      return el("button.choice", { onclick: choose, chosen: () => question[field] === value }, label, hint);
    };
    this.options = [
      (type === "choice" ? choices : []).map((choice, place) =>
        option("answer", choice, choice, distinct && initials[place]),
      ),
      SURE.map((label, place) => option("confidence", place + 1, label, String(place + 1))),
    ];
    const typed = (field) => (event) => this.#set(field, event.target.value.trim() || (field === "note" ? "" : null));
    this.hint = el("span.hint");
    this.field = el("input", {
      value: type === "text" ? answer : "",
      placeholder: "A short answer, with its unit if it has one",
      maxLength: 2000,
      autocomplete: "off",
      "aria-label": "Your answer",
      onchange: typed("answer"),
    });
    this.clear = el("button", { onclick: () => this.#place([]) }, "Clear");
    fill(byId("answer"), { choice: this.options[0], text: this.field }[type] ?? [this.hint, this.clear]);
    fill(byId("confidence"), this.options[1]);
    Object.assign(byId("note"), { value: question.note, onchange: typed("note") });
    this.arrange();
    this.#update();
    this.focus();
  }

  /** Give the keys to an empty short answer, whose digits would otherwise be taken for a confidence. */
  focus() {
    if (this.question.answer === null) this.field.focus({ preventScroll: true });
  }

  arrange() {
    const shown = this.tiles.filter((tile) => (this.#enlarged ?? tile) === tile);
    for (const tile of this.tiles) {
      tile.element.hidden = !shown.includes(tile);
      tile.enlarge.textContent = this.#enlarged ? "Show all images" : "Enlarge";
    }
    arrange(
      byId("images"),
      shown.map(({ viewer: { image } }) => (image ? image.width / image.height : 1.3)),
      50,
    );
  }

  #tile(position, number) {
    const answering = number === this.question.answerImage;
    const toAnswer = (point) =>
      point.map((value, axis) => Math.round((1e4 * value) / (axis ? viewer.image.height : viewer.image.width)) / 10);
    const toPixels = ([x, y]) => [(x * viewer.image.width) / 1000, (y * viewer.image.height) / 1000];
    const apart = (mark, point) =>
      Math.hypot(...toPixels(mark).map((value, axis) => value - point[axis])) * viewer.scale;
    const nearest = (point) =>
      this.marks.length > 1 && apart(this.marks[1], point) < apart(this.marks[0], point) ? 1 : 0;
    let pointer = null;
    const marking = {
      onPick: (point) => {
        const mark = toAnswer(point);
        if (mark.some((value) => value < 0 || value > 1000)) return;
        if (this.marks.length === this.#needed) this.#place(this.marks.with(nearest(point), mark));
        else if (!this.marks.length || apart(this.marks[0], point) > 3) this.#place([...this.marks, mark]); // no double click
      },
      onHover: (point) => {
        pointer = point;
        if (this.marks.length === 1 && this.#needed === 2) viewer.redraw();
      },
      grab: (point) => {
        const held = nearest(point);
        if (!this.marks.length || apart(this.marks[held], point) > HANDLE) return null;
        return (to, released) => {
          this.marks = this.marks.with(
            held,
            toAnswer(to).map((value) => Math.min(1000, Math.max(0, value))),
          );
          if (released) this.#place(this.marks);
          else viewer.redraw();
        };
      },
      paint: (context, scale) => paintMarks(context, scale, this.marks.map(toPixels), this.#needed === 2 && pointer),
    };
    const viewer = new Viewer(imageUrl(position, number), { label: `Image ${number + 1}`, ...(answering && marking) });
    const enlarge = el("button.link", { hidden: this.question.images < 2 });
    const badge = answering && el("span.badge", {}, "Answer in this image");
    const header = el("header.row", {}, `Image ${number + 1}`, badge, el("span.grow"), enlarge);
    const tile = {
      viewer,
      enlarge,
      element: el(answering ? "article.tile.answering" : "article.tile", {}, header, viewer.element),
    };
    enlarge.onclick = () => {
      this.#enlarged = this.#enlarged ? null : tile;
      this.arrange();
    };
    return tile;
  }

  get #needed() {
    return this.question.type === "line" ? 2 : 1;
  }

  #place(marks) {
    this.marks = marks;
    this.tiles[this.question.answerImage].viewer.redraw();
    this.#set("answer", marks.length < this.#needed ? null : marks.length === 1 ? marks[0] : marks);
  }

  #set(field, value) {
    const changed = JSON.stringify(this.question[field]) !== JSON.stringify(value);
    this.question[field] = value;
    this.#update();
    if (changed) this.onChange();
  }

  #update() {
    for (const button of this.options.flat()) button.ariaPressed = button.chosen();
    const image = `image ${this.question.answerImage + 1}`;
    const steps = {
      1: [`Click the point in ${image}`, "Point marked. Drag it to adjust"],
      2: [`Click one end in ${image}`, "Now click the other end", "Line marked. Drag its ends to adjust"],
    };
    this.hint.textContent = steps[this.#needed][this.marks.length];
    this.hint.classList.toggle("given", this.marks.length === this.#needed);
    this.clear.disabled = !this.marks.length;
  }
}

/** The prompt, word for word, with the sentences that ask something in bold. */
function sentences(prompt) {
  return prompt.split(/(?<=[.?]\s)/).map((one) => (/\?\s*$|^(Point|Give) /.test(one) ? el("strong", {}, one) : one));
}

function paintMarks(context, scale, points, pointer) {
  const ends = points.length === 1 && pointer ? [points[0], pointer] : points;
  context.strokeStyle = MARK;
  context.lineWidth = 2.5 / scale;
  context.beginPath();
  for (const point of ends) context.lineTo(...point);
  context.stroke();
  for (const point of points) {
    context.beginPath();
    context.arc(...point, HANDLE / scale, 0, 2 * Math.PI);
    context.stroke();
    paintDot(context, point, scale, MARK, 3);
  }
}
