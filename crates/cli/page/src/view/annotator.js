/** @import { Mark, Pen } from "#page/canvas.js" */
/** @import { Vec3 } from "#page/math/vector.js" */
/** @import { Camera } from "#page/view/camera.js" */
import { drawMark, drawText } from "#page/canvas.js";
import { clamp, lerp } from "#page/math/vector.js";
import { INK } from "#page/styles.js";

const LABEL = { height: 20, padding: 6, widest: 260 };

/** Draws lines, marks and labels over one frame of the view, at points of the world. */
export class Annotator {
  /** The labels so far. @type {{ x: number, y: number, width: number }[]} */
  #taken = [];

  /** @param {Pen} pen @param {Camera} camera */
  constructor(pen, camera) {
    this.pen = pen;
    this.camera = camera;
  }

  /** @param {Vec3} point */
  #pixelOf(point) {
    const { camera } = this;
    const [x, y] = camera.project(point);
    return camera.depthOf(point) > camera.nearDepth && x >= 0 && x <= camera.width && y >= 0 && y <= camera.height
      ? { x, y }
      : undefined;
  }

  /** @param {Vec3[]} points @param {string} colour @param {number} width @param {number[]} dashes */
  line(points, colour, width, dashes = []) {
    const { pen, camera } = this;
    pen.beginPath();
    for (let i = 1; i < points.length; i++) {
      const [a, b] = [points[i - 1], points[i]];
      const [beyondA, beyondB] = [a, b].map((it) => camera.depthOf(it) - camera.nearDepth);
      if (beyondA < 0 && beyondB < 0) continue;
      const onNearPlane = () => lerp(a, b, beyondA / (beyondA - beyondB));
      if (i === 1 || beyondA < 0) pen.moveTo(...camera.project(beyondA < 0 ? onNearPlane() : a));
      pen.lineTo(...camera.project(beyondB < 0 ? onNearPlane() : b));
    }
    pen.strokeStyle = colour;
    pen.lineWidth = width;
    pen.setLineDash(dashes);
    pen.stroke();
    pen.setLineDash([]);
  }

  /** @param {Mark} mark @param {Vec3} point @param {string} [colour] */
  mark(mark, point, colour) {
    const pixel = this.#pixelOf(point);
    if (pixel) drawMark(this.pen, mark, pixel.x, pixel.y, colour);
  }

  /**
   * Puts a label above a point, or higher if another is there. One that is set `aside` has a line to its point.
   * @param {string} text @param {Vec3} point @param {{ colour?: string, aside?: number }} [options]
   */
  label(text, point, { colour = INK.text, aside = 0 } = {}) {
    const { pen, camera } = this;
    const pixel = this.#pixelOf(point);
    if (!pixel) return;
    const width = Math.min(pen.measureText(text).width, LABEL.widest) + 2 * LABEL.padding;
    const x = clamp(pixel.x + aside + ((Math.sign(aside) - 1) * width) / 2, 0, camera.width - width);
    const isFree = (/** @type {number} */ y) =>
      this.#taken.every((it) => x > it.x + it.width || it.x > x + width || Math.abs(y - it.y) > LABEL.height);
    const lowest = clamp(aside === 0 ? pixel.y - LABEL.height - 6 : pixel.y + 8, 0, camera.height - LABEL.height);
    const y = [0, 1, 2].map((row) => lowest - row * (LABEL.height + 2)).find(isFree);
    if (y === undefined) return;
    this.#taken.push({ x, y, width });

    pen.beginPath();
    pen.roundRect(x, y, width, LABEL.height, 4);
    pen.fillStyle = `${INK.back}d8`;
    pen.fill();
    if (aside !== 0) {
      pen.moveTo(aside > 0 ? x : x + width, y + LABEL.height / 2);
      pen.lineTo(pixel.x, pixel.y);
      pen.strokeStyle = colour;
      pen.lineWidth = 1;
      pen.stroke();
    }
    drawText(pen, text, x + LABEL.padding, y + LABEL.height / 2 + 0.5, width - 2 * LABEL.padding + 1, colour);
  }
}
