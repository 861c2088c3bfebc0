// Drawing on a 2D canvas, as the view, the timeline and the legends all do.

/** @import { Style } from "#page/styles.js" */
import { cached } from "#page/collections.js";
import { FONT, INK } from "#page/styles.js";

/** @typedef {CanvasRenderingContext2D} Pen */

/** The strokes of each pattern, on a tile of 8 pixels. */
const TILES = {
  none: "",
  stripes: "M-2 2l4-4M0 8l8-8M6 10l4-4",
  dots: "M1 2h2M5 6h2",
  bars: "M4 0v8",
  crosses: "M0 0l8 8M0 8l8-8",
};

/** @param {HTMLCanvasElement} canvas */
export function penOf(canvas) {
  const pen = canvas.getContext("2d");
  if (!pen) throw new Error("This browser cannot draw on a canvas.");
  return pen;
}

/** Gives a canvas a pixel for each of the screen's. @param {HTMLCanvasElement} canvas */
export function fitToScreen(canvas) {
  const [width, height] = [canvas.clientWidth, canvas.clientHeight].map((it) => Math.round(it * devicePixelRatio));
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
}

/** Clears a canvas, and sets it up for drawing in CSS pixels. @param {Pen} pen */
export function beginFrame(pen) {
  fitToScreen(pen.canvas);
  pen.reset();
  pen.scale(devicePixelRatio, devicePixelRatio);
  pen.font = FONT;
  pen.textBaseline = "middle";
  pen.lineJoin = "round";
}

const patternOf = cached((/** @type {Style} */ style) => {
  const tile = penOf(Object.assign(document.createElement("canvas"), { width: 8, height: 8 }));
  tile.strokeStyle = style.colour;
  tile.lineWidth = style.pattern === "crosses" ? 1 : 2;
  tile.stroke(new Path2D(TILES[style.pattern]));
  return tile.createPattern(tile.canvas, "repeat") ?? style.colour;
});

/**
 * Fills a path with a style's colour, thinly, and with its pattern.
 * @param {Pen} pen
 * @param {Path2D} path
 * @param {Style} style
 * @param {number} alpha
 */
export function fillWith(pen, path, style, alpha) {
  pen.globalAlpha = alpha;
  pen.fillStyle = style.colour;
  pen.fill(path);
  if (style.pattern !== "none") {
    pen.globalAlpha = Math.min(1.3 * alpha, 1);
    pen.fillStyle = patternOf(style);
    pen.fill(path);
  }
  pen.globalAlpha = 1;
}

/**
 * @param {Pen} pen
 * @param {Style & { isDashed?: boolean }} style
 * @param {number} x
 * @param {number} y
 * @param {number} width
 * @param {number} height
 */
export function drawBar(pen, style, x, y, width, height) {
  const path = new Path2D();
  path.roundRect(x + 0.5, y + 0.5, Math.max(width - 1, 1), height - 1, 2);
  fillWith(pen, path, style, style.isDashed ? 0.2 : 0.36);
  pen.strokeStyle = style.colour;
  pen.lineWidth = 1;
  pen.setLineDash(style.isDashed ? [3, 2] : []);
  pen.stroke(path);
  pen.setLineDash([]);
}

/** The outline of each mark, about its middle. */
const MARKS = {
  hit: "M0-7L7 0 0 7-7 0z",
  miss: "M-4.5 0a4.5 4.5 0 1 0 9 0a4.5 4.5 0 1 0-9 0",
  struck: "M-5-5H5L0 5z",
  dot: "M-2.5 0a2.5 2.5 0 1 0 5 0a2.5 2.5 0 1 0-5 0",
};

/** @typedef {keyof typeof MARKS} Mark */

/**
 * A miss is hollow, and the other marks are filled.
 * @param {Pen} pen
 * @param {Mark} mark
 * @param {number} x
 * @param {number} y
 */
export function drawMark(pen, mark, x, y, colour = INK.text) {
  const path = new Path2D(MARKS[mark]);
  pen.save();
  pen.translate(x, y);
  pen.setLineDash([]);
  pen.strokeStyle = INK.back;
  pen.lineWidth = mark === "miss" ? 4.5 : 2.5;
  pen.stroke(path);
  pen.fillStyle = pen.strokeStyle = colour;
  pen.lineWidth = 2;
  if (mark === "miss") pen.stroke(path);
  else pen.fill(path);
  pen.restore();
}

/**
 * Writes text with a dark edge, and with an ellipsis if it is too wide.
 * @param {Pen} pen
 * @param {string} whole
 * @param {number} x
 * @param {number} y
 * @param {number} width
 */
export function drawText(pen, whole, x, y, width, colour = INK.text) {
  const letters = [...whole];
  let text = whole;
  while (letters.length > 0 && pen.measureText(text).width > width) {
    letters.pop();
    text = `${letters.join("")}…`;
  }
  pen.save();
  pen.beginPath();
  pen.rect(x - 2, y - 8, width + 2, 16);
  pen.clip();
  pen.strokeStyle = `${INK.back}c0`;
  pen.lineWidth = 3;
  pen.strokeText(text, x, y);
  pen.fillStyle = colour;
  pen.fillText(text, x, y);
  pen.restore();
}
