// Active time: it runs while a question's images are in view and the participant has not gone idle.

import { call } from "/shared/page.js";

const IDLE_MS = 60_000;
const REPORT_MS = 5000;
const TICK_MS = 250;
let visit = null;
let lastTick = performance.now();
let lastInput = lastTick;
let visible = !document.hidden;

function tick() {
  const now = performance.now();
  const active = visit?.running && visible && now - lastInput < IDLE_MS && !document.querySelector("dialog[open]");
  if (active) visit.activeMs += Math.min(now - lastTick, 8 * TICK_MS); // a longer gap is a sleeping machine
  lastTick = now;
  visible = !document.hidden;
}

/** Send the visit's total so far. If that fails, the next report makes up for it. */
export async function report() {
  tick();
  const own = visit;
  if (!own || own.activeMs === own.reportedMs) return;
  const total = own.activeMs;
  try {
    await call("clock", { visit: own.id, active_s: total / 1000 }, { keepalive: true });
    own.reportedMs = total;
  } catch {
    // A failure to save an answer is what the participant needs to hear of, and that is shown.
  }
}

/** Close the last visit and open one to this question. Returns a function to call when its images are in view. */
export async function beginVisit(position) {
  await report();
  const { visit: id } = await call(`questions/${position}/visits`, {});
  const own = (visit = { id, activeMs: 0, reportedMs: 0, running: false });
  return () => {
    tick();
    own.running = true;
  };
}

export async function endVisit() {
  await report();
  visit = null;
}

for (const type of ["pointermove", "pointerdown", "keydown", "wheel"]) {
  addEventListener(type, () => (lastInput = performance.now()), { capture: true, passive: true });
}
document.addEventListener("visibilitychange", report);
addEventListener("pagehide", report);
setInterval(tick, TICK_MS);
setInterval(report, REPORT_MS);
