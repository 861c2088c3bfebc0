/** @import { Comparison } from "#page/compare/difference.js" */
/** @import { Chapter } from "#page/embedded.js" */
/** @import { Instant, Place, Swing } from "#page/recording/format.js" */
/** @import { Recording } from "#page/recording/recording.js" */
/** @import { Outcome } from "#page/recording/swings.js" */
import { compare } from "#page/compare/difference.js";
import { clamp } from "#page/math/vector.js";
import { endOfStep, HAIR } from "#page/recording/recording.js";
import { outcomesOf, withinSwing } from "#page/recording/swings.js";

/** @typedef {{ kind: "swing", swing: Swing, outcome: Outcome | undefined }} SwingSelection */
/** @typedef {{ kind: "actor", actor: Place, part?: { volume: Place, node: Place | null } }} ActorSelection */
/** @typedef {SwingSelection | ActorSelection | { kind: "difference" } | { kind: "none" }} Selection */

export const SPEEDS = [0.01, 0.03, 0.1, 0.25, 0.5, 1, 2, 4];

/** A step of no length plays for this long. */
const USUAL_STEP = 1 / 60;

/**
 * All that the reader has chosen. The parts of the page change it, and draw themselves from it.
 * It sends "change" for any change, and "frame" when the camera should go to the selection.
 */
export class Store extends EventTarget {
  /** @type {Instant} */
  instant = 0;
  isPlaying = false;
  speed = 1;
  isSeeThrough = false;
  /** @type {Selection} */
  selection = { kind: "none" };
  /** @type {Chapter | undefined} */
  chapter;

  /** @param {Recording[]} recordings @param {Chapter[]} chapters */
  constructor(recordings, chapters) {
    super();
    this.recordings = recordings;
    this.chapters = chapters;
    /** The one that the timeline and the lists show. */
    this.recording = recordings[0];
    /** @type {Comparison | undefined} */
    this.comparison = recordings.length > 1 ? compare(recordings[0], recordings[1]) : undefined;
  }

  /** The recording that this one is compared with. */
  get other() {
    return this.recordings.find((it) => it !== this.recording);
  }

  /** The time that can be played. */
  get range() {
    return this.chapter ?? { from: 0, until: this.recording.steps };
  }

  /** The end of the first step in which the recordings differ. */
  get firstDifference() {
    const step = this.comparison?.differences[0]?.step;
    return step === undefined ? undefined : step - this.recording.content.firstStep + 1;
  }

  /** @param {Partial<Pick<Store, "instant" | "isPlaying" | "speed" | "isSeeThrough" | "selection">>} [changes] */
  update(changes) {
    Object.assign(this, changes);
    const { from, until } = this.range;
    // The instant at which a chapter begins is the end of the one before.
    this.instant = clamp(this.instant, from > 0 ? from + HAIR : 0, until);
    this.dispatchEvent(new Event("change"));
  }

  frameSelection() {
    this.dispatchEvent(new Event("frame"));
  }

  /** Pauses at an instant. @param {Instant} instant */
  seek(instant) {
    this.update({ instant, isPlaying: false });
  }

  /**
   * Goes to the next end of a step, or the one before. In a chapter it goes to the start of a frame.
   * @param {1 | -1} way
   */
  step(way) {
    if (this.chapter) this.seek(Math.min(endOfStep(this.instant) + way, this.chapter.until) - 1 + HAIR);
    else this.seek(way > 0 ? Math.floor(this.instant) + 1 : Math.ceil(this.instant) - 1);
  }

  /** Goes so far through the present step, from 0 to 1. @param {number} share */
  seekWithinStep(share) {
    this.seek(endOfStep(this.instant) - 1 + Math.max(share, HAIR));
  }

  togglePlay() {
    const { from, until } = this.range;
    this.update({
      isPlaying: !this.isPlaying,
      instant: !this.isPlaying && this.instant >= until ? from : this.instant,
    });
  }

  /**
   * Plays on for so many of the reader's seconds. A chapter loops.
   * @param {number} seconds
   */
  advance(seconds) {
    const { from, until } = this.range;
    let { instant } = this;
    for (let left = seconds * this.speed; left > 0 && instant < until; ) {
      const end = Math.floor(instant) + 1;
      const length = this.recording.stepLength(end) || USUAL_STEP;
      const needed = (end - instant) * length;
      instant = left < needed ? instant + left / length : end;
      left -= needed;
    }
    if (instant >= until && this.chapter) this.update({ instant: from });
    else this.update({ instant, isPlaying: instant < until });
  }

  /**
   * Goes to one of a swing's hits or misses.
   * @param {Swing} swing
   * @param {Outcome | undefined} outcome
   */
  selectSwing(swing, outcome = outcomesOf(this.recording, swing).at(0)) {
    const instant = outcome?.at ?? withinSwing(swing, (swing.from + swing.until) / 2);
    this.update({ selection: { kind: "swing", swing, outcome }, instant, isPlaying: false });
    this.frameSelection();
  }

  /** @param {Place} actor @param {ActorSelection["part"]} [part] */
  selectActor(actor, part) {
    this.update({ selection: { kind: "actor", actor, part } });
  }

  selectDifference() {
    if (!this.comparison) return;
    this.update({ selection: { kind: "difference" }, instant: this.firstDifference ?? this.instant, isPlaying: false });
    this.frameSelection();
  }

  /** Opens a chapter on its first active frame. @param {Chapter} chapter */
  selectChapter(chapter) {
    this.chapter = chapter;
    this.update({ instant: (chapter.windows.at(0) ?? chapter).from + HAIR, selection: { kind: "none" } });
    this.frameSelection();
  }

  /** Shows the other recording, at the same step of the world. */
  swap() {
    const { other, recording } = this;
    if (!other) return;
    this.recording = other;
    this.update({ instant: recording.instantIn(other, this.instant), selection: { kind: "difference" } });
  }
}
