/** @import { Instant } from "#page/recording/format.js" */
import { clamp } from "#page/math/vector.js";

/** The pixels at the left for the lanes' names, at the top for the ruler, and to spare at the right. */
export const [NAMES_WIDTH, RULER_HEIGHT, MARGIN] = [140, 24, 14];

/** The stretch of time that the timeline shows, and its mapping to pixels. */
export class Axis {
  /** The canvas's width. */
  width = 1;

  /** @param {{ from: Instant, until: Instant }} range All that it can show. */
  constructor(range) {
    this.range = range;
    this.from = range.from;
    this.steps = Math.max(range.until - range.from, 1);
  }

  get pixelsPerStep() {
    return Math.max(this.width - NAMES_WIDTH - MARGIN, 1) / this.steps;
  }

  /** @param {Instant} instant */
  xOf(instant) {
    return NAMES_WIDTH + (instant - this.from) * this.pixelsPerStep;
  }

  /** @param {number} x */
  instantAt(x) {
    return this.from + (x - NAMES_WIDTH) / this.pixelsPerStep;
  }

  /** @param {number} steps */
  slide(steps) {
    this.from = clamp(this.from + steps, this.range.from, this.range.until - this.steps);
  }

  /**
   * Zooms in as far as one step, and keeps an instant where it is.
   * @param {number} factor
   * @param {Instant} about
   */
  zoom(factor, about) {
    const before = this.steps;
    this.steps = clamp(before / factor, 1, this.range.until - this.range.from);
    this.slide((about - this.from) * (1 - this.steps / before));
  }

  /** Slides to an instant that is out of view. @param {Instant} instant */
  reveal(instant) {
    if (instant < this.from || instant > this.from + this.steps) this.slide(instant - this.from - this.steps / 3);
  }
}
