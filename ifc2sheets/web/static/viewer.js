// The pan-and-zoom viewer. Points and boxes are in the image's pixels unless a name says screen.

import { el } from "./page.js";

const MOST_SCALE = 16;
const MOST_FRAMED_SCALE = 1.5; // closer than this, a picture only blurs
const CLICK_SLOP = 5; // screen pixels that a press may wander and still be a click
const LOCATOR_SIZE = 120;
const KEPT_IMAGES = 40;
const images = new Map();

/** Return a promise of a loaded image. Recent ones are kept, so the next view of them is drawn at once. */
export function loadImage(url) {
  const loading =
    images.get(url) ??
    new Promise((resolve, reject) => {
      const image = Object.assign(new Image(), { src: url, onload: () => resolve(image), onerror: reject });
    });
  loading.catch(() => images.delete(url));
  images.delete(url);
  images.set(url, loading);
  if (images.size > KEPT_IMAGES) images.delete(images.keys().next().value);
  return loading;
}

export class Viewer {
  image = null;
  scale = 1;
  left = 0; // where the image's corner is on the canvas
  top = 0;
  #framed = null; // the box to keep in view through resizes, until the user moves; null for the whole image
  #moved = false;
  #pointers = new Map();
  #travel = 0;
  #waiting = false;

  /**
   * `paint(context, scale)` draws over the image, in its pixels. `onPick(point)` is a click, and `onHover(point)` a
   * move, with null on leaving. `grab(point)` may return `drag(point, released)`, which then replaces panning.
   */
  constructor(url, { label, paint, onPick, onHover, grab, tools = [] }) {
    Object.assign(this, { url, paint, onPick, onHover, grab });
    this.canvas = el("canvas", { role: "img", "aria-label": label });
    this.notice = el(".notice", {}, "Loading…");
    const tool = ([sign, title, onclick]) =>
      el("button", { type: "button", title, "aria-label": title, onclick }, sign);
    const buttons = [
      ["−", "Zoom out", () => this.zoom(1 / 1.5)],
      ["+", "Zoom in", () => this.zoom(1.5)],
      ["Fit", "Show the whole drawing", () => this.frame(null)],
      ...tools,
    ];
    this.element = el(".viewer", { viewer: this }, this.canvas, this.notice, el(".tools", {}, buttons.map(tool)));
    this.#listen();
    this.resizes = new ResizeObserver(() => (this.element.isConnected ? this.#resize() : this.resizes.disconnect()));
    this.resizes.observe(this.element);
    this.loaded = new Promise((resolve) => this.#load(resolve));
  }

  #load(done) {
    loadImage(this.url).then(
      (image) => {
        this.image = image;
        this.notice.remove();
        this.#resize();
        done();
      },
      () => {
        const retry = el("button", { onclick: () => this.#load(done) }, "Try again");
        this.notice.replaceChildren("This image could not be loaded.", retry);
      },
    );
  }

  /** Fill the view with a box, [left, top, right, bottom], or with null the whole image. */
  frame(box) {
    this.#framed = box;
    this.#moved = false;
    if (!this.image || !this.width) return;
    const [left, top, right, bottom] = box ?? [0, 0, this.image.width, this.image.height];
    const filling = Math.min(this.width / (right - left), this.height / (bottom - top));
    this.scale = Math.max(Math.min(filling, MOST_FRAMED_SCALE), this.#fitScale);
    const place = (view, length, middle) => {
      const fits = length * this.scale <= view + 1;
      return view / 2 - (fits ? length / 2 : middle) * this.scale;
    };
    this.left = place(this.width, this.image.width, (left + right) / 2);
    this.top = place(this.height, this.image.height, (top + bottom) / 2);
    this.redraw();
  }

  zoom(factor, [x, y] = [this.width / 2, this.height / 2]) {
    if (!this.image) return;
    const scale = Math.min(Math.max(this.scale * factor, this.#fitScale * 0.8), MOST_SCALE);
    const growth = scale / this.scale;
    this.scale = scale;
    this.#pan((x - this.left) * (1 - growth), (y - this.top) * (1 - growth));
  }

  toImage([x, y]) {
    return [(x - this.left) / this.scale, (y - this.top) / this.scale];
  }

  toScreen([x, y]) {
    return [x * this.scale + this.left, y * this.scale + this.top];
  }

  redraw() {
    if (this.#waiting) return;
    this.#waiting = true;
    requestAnimationFrame(() => {
      this.#waiting = false;
      this.#draw();
    });
  }

  get #fitScale() {
    return Math.min(this.width / this.image.width, this.height / this.image.height);
  }

  #pan(dx, dy) {
    const held = (corner, view, length) => Math.min(view * 0.75, Math.max(view * 0.25 - length * this.scale, corner));
    this.left = held(this.left + dx, this.width, this.image.width);
    this.top = held(this.top + dy, this.height, this.image.height);
    this.#moved = true;
    this.redraw();
  }

  #resize() {
    const { clientWidth: width, clientHeight: height } = this.element;
    if (!width || !height) return;
    const shift = [(width - this.width) / 2, (height - this.height) / 2];
    Object.assign(this, { width, height });
    this.canvas.width = Math.round(width * devicePixelRatio);
    this.canvas.height = Math.round(height * devicePixelRatio);
    if (this.#moved) this.#pan(...shift);
    else this.frame(this.#framed);
    this.#draw(); // a resized canvas is blank, and would flash until the next frame
  }

  #listen() {
    const { canvas } = this;
    const at = (event) => {
      const corner = canvas.getBoundingClientRect();
      return [event.clientX - corner.left, event.clientY - corner.top];
    };
    let drag = null;
    canvas.onpointerdown = (event) => {
      if (!this.image || event.button > 1) return;
      canvas.setPointerCapture(event.pointerId);
      this.#pointers.set(event.pointerId, at(event));
      const plain = this.#pointers.size === 1 && event.button === 0;
      this.#travel = plain ? 0 : Infinity;
      drag = plain ? this.grab?.(this.toImage(at(event))) : null;
    };
    canvas.onpointermove = (event) => {
      const [now, before] = [at(event), this.#pointers.get(event.pointerId)];
      if (!before) return this.image && this.onHover?.(this.toImage(now));
      this.#travel = Math.max(this.#travel, Math.hypot(now[0] - before[0], now[1] - before[1]));
      if (this.#travel <= CLICK_SLOP) return;
      this.#pointers.set(event.pointerId, now);
      if (drag) return drag(this.toImage(now));
      canvas.classList.add("panning");
      const other = [...this.#pointers.values()].find((point) => point !== now);
      if (!other) return this.#pan(now[0] - before[0], now[1] - before[1]);
      const spread = (point) => Math.hypot(point[0] - other[0], point[1] - other[1]) || 1;
      this.zoom(spread(now) / spread(before), other);
    };
    canvas.onpointerup = canvas.onpointercancel = (event) => {
      const last = this.#pointers.get(event.pointerId);
      if (!this.#pointers.delete(event.pointerId)) return;
      canvas.classList.remove("panning");
      if (this.#travel > CLICK_SLOP) drag?.(this.toImage(last), true);
      else if (event.type === "pointerup") this.onPick?.(this.toImage(last));
    };
    canvas.onpointerleave = () => this.onHover?.(null);
    const wheel = (event) => {
      event.preventDefault();
      const pixels = event.deltaY * (event.deltaMode ? 30 : 1) * (event.ctrlKey ? 4 : 1); // a pinch sets ctrlKey
      this.zoom(Math.exp(-Math.max(-200, Math.min(200, pixels)) / 400), at(event));
    };
    canvas.addEventListener("wheel", wheel, { passive: false });
  }

  #draw() {
    if (!this.image || !this.width) return;
    const context = this.canvas.getContext("2d");
    const ratio = this.canvas.width / this.width;
    context.setTransform(ratio, 0, 0, ratio, 0, 0);
    context.clearRect(0, 0, this.width, this.height);
    context.imageSmoothingQuality = "high";
    context.save();
    context.transform(this.scale, 0, 0, this.scale, this.left, this.top);
    context.drawImage(this.image, 0, 0);
    this.paint?.(context, this.scale);
    context.restore();
    if (this.scale > this.#fitScale * 1.4) this.#drawLocator(context);
  }

  /** A thumbnail that shows where the view lies: one of many like windows is known only by its place. */
  #drawLocator(context) {
    const { width, height } = this.image;
    const scale = Math.min(Math.min(LOCATOR_SIZE, this.width * 0.3) / width, (this.height * 0.25) / height);
    const whole = [8.5, Math.round(this.height - height * scale) - 8.5, width * scale, height * scale];
    const [left, top] = this.toImage([0, 0]).map((value, axis) => whole[axis] + value * scale);
    const view = [left, top, (this.width / this.scale) * scale, (this.height / this.scale) * scale];
    context.save();
    context.drawImage(this.image, ...whole);
    context.strokeStyle = "#98a1ae";
    context.strokeRect(...whole);
    context.beginPath();
    context.rect(...whole);
    context.clip();
    context.fillStyle = "#1d5fd626";
    context.strokeStyle = "#1d5fd6";
    context.fillRect(...view);
    context.strokeRect(...view);
    context.restore();
  }
}

/** Draw a ringed dot that keeps its size on screen. */
export function paintDot(context, [x, y], scale, colour, radius = 4) {
  for (const [size, fill] of [
    [radius + 1.5, "#fff"],
    [radius, colour],
  ]) {
    context.beginPath();
    context.arc(x, y, size / scale, 0, 2 * Math.PI);
    context.fillStyle = fill;
    context.fill();
  }
}
