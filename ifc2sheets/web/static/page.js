// Small helpers for both pages. Text goes in as text nodes only, so a name can never become markup.

export const byId = (id) => document.getElementById(id);

/** Make an element, as in el("button.primary", { onclick }, "Accept"). Empty children are dropped. */
export function el(selector, properties, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag || "div");
  element.classList.add(...classes);
  for (const [name, value] of Object.entries(properties ?? {})) {
    if (name.includes("-")) element.setAttribute(name, value);
    else element[name] = value;
  }
  return fill(element, ...children);
}

export function fill(element, ...children) {
  element.replaceChildren(...children.flat(2).filter((child) => child || child === 0));
  return element;
}

export const count = (number, noun, plural = `${noun}s`) =>
  `${number.toLocaleString("en")} ${number === 1 ? noun : plural}`;

/** GET a path, or POST a body to it. A failure throws an Error that a person can read, with its `status`. */
export async function call(path, body, options = {}) {
  const post = body && { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) };
  let response;
  try {
    response = await fetch(path, { ...post, ...options });
  } catch {
    throw new Error("The server does not answer.");
  }
  if (!response.ok) throw Object.assign(new Error(await response.text()), { status: response.status });
  return response.json();
}

/** Return a function that runs tasks one after another. If one fails, those waiting behind it are dropped. */
export function inTurn(onFailure) {
  let last = Promise.resolve();
  let failures = 0;
  return (task) => {
    const before = failures;
    last = last
      .then(() => before === failures && task())
      .catch((error) => {
        failures += 1;
        onFailure(error);
      });
    return last;
  };
}

/** Call `handle(key, event)` for keys not meant for a field, a dialog or the browser. It returns whether it took one. */
export function onKeys(handle) {
  addEventListener("keydown", (event) => {
    const typing = event.target.matches("input:not([type=radio], [type=checkbox]), textarea, select");
    const pressing = ["Enter", " "].includes(event.key) && event.target.matches("button, a, summary");
    if (typing || pressing || event.altKey || document.querySelector("dialog[open]")) return;
    const key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
    if (handle(event.ctrlKey || event.metaKey ? `Control+${key}` : key, event)) event.preventDefault();
  });
  // A button that kept the focus after a click would take the next Enter or space for itself.
  addEventListener("click", (event) => event.detail && event.target.closest("button")?.blur());
}

/** Give a grid the columns at which its tiles' pictures come out largest. `trim` is a tile's height besides its picture. */
export function arrange(grid, aspects, trim) {
  let best = { columns: 1, size: -Infinity };
  for (let columns = 1; columns <= aspects.length; columns++) {
    const width = grid.clientWidth / columns;
    const rows = Math.ceil(aspects.length / columns);
    const height = Math.max(1, grid.clientHeight / rows - trim);
    const gaps = rows * columns - aspects.length; // they only break a tie: four and four, not five and three
    const size = aspects.reduce((sum, aspect) => sum + Math.log(Math.min(width / aspect, height)), -gaps / 1000);
    if (size >= best.size && (width >= 260 || columns === 1)) best = { columns, size };
  }
  grid.style.gridTemplateColumns = `repeat(${best.columns}, minmax(0, 1fr))`;
}
