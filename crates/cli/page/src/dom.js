// Finding and making elements. Text only ever becomes text nodes, so a name from a game cannot become markup.

/**
 * An element of index.html.
 * @template {HTMLElement} Kind
 * @param {string} id @param {new () => Kind} kind
 */
export function byId(id, kind) {
  const found = document.getElementById(id);
  if (!(found instanceof kind)) throw new Error(`The page has no element “${id}”.`);
  return found;
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag @param {string} className @param {(Node | string)[]} children
 */
export function element(tag, className, ...children) {
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.append(...children);
  return made;
}

/**
 * Leaves the same text alone, which keeps the reader's selection in it.
 * @param {HTMLElement} target
 * @param {string} text
 */
export function setText(target, text) {
  if (target.textContent !== text) target.textContent = text;
}

/** A list of terms and their values. @param {[string, string][]} rows */
export const facts = (rows) =>
  element("dl", "", ...rows.flatMap(([term, value]) => [element("dt", "", term), element("dd", "", value)]));

const MOST_LINES = 40;

/**
 * A heading over the first so many lines.
 * @param {string} title
 * @param {string[]} lines
 * @param {string} ifNone
 */
export function section(title, lines, ifNone) {
  const shown =
    lines.length > MOST_LINES ? [...lines.slice(0, MOST_LINES), `and ${lines.length - MOST_LINES} more`] : lines;
  const list =
    lines.length > 0
      ? element("ul", "lines", ...shown.map((line) => element("li", "", line)))
      : element("p", "faint", ifNone);
  return [element("h3", "", title), list];
}

/** A press that moves no further than so many pixels is a click. */
const CLICK_SLACK = 4;

/**
 * Tells drags from clicks. `drag` gets how far the pointer has moved since its last call.
 * @param {HTMLElement} target
 * @param {{ drag: (event: PointerEvent, x: number, y: number) => void, click: (event: PointerEvent) => void }} handlers
 */
export function onDrag(target, { drag, click }) {
  /** @type {{ last: PointerEvent, isDrag: boolean } | undefined} */
  let press;
  target.addEventListener("pointerdown", (event) => {
    press = { last: event, isDrag: false };
    target.setPointerCapture(event.pointerId);
  });
  target.addEventListener("pointermove", (event) => {
    if (press?.last.pointerId !== event.pointerId) return;
    const [x, y] = [event.clientX - press.last.clientX, event.clientY - press.last.clientY];
    if (!press.isDrag && Math.hypot(x, y) <= CLICK_SLACK) return;
    press = { last: event, isDrag: true };
    drag(event, x, y);
  });
  target.addEventListener("pointerup", (event) => {
    if (press && !press.isDrag && event.button === 0) click(event);
    press = undefined;
  });
  target.addEventListener("pointercancel", () => {
    press = undefined;
  });
}
