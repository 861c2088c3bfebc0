/** @import { Bar, Content, Health, Instant, Place, Touch, VolumeState } from "#page/recording/format.js" */
import { append } from "#page/collections.js";
import { clamp } from "#page/math/vector.js";
import { plain } from "#page/text.js";

/** An instant this much after a whole one is at the very start of the next step. */
export const HAIR = 1e-4;

/**
 * The whole instant at which the step ends that an instant is in.
 * @param {Instant} instant
 */
export const endOfStep = (instant) => Math.max(Math.ceil(instant), 1);

/**
 * Whether a stretch of time holds an instant. As with a step, its end belongs to it.
 * @type {(span: { from: Instant, until: Instant }, instant: Instant) => boolean}
 */
export const holds = ({ from, until }, instant) =>
  (from < instant || (from === 0 && instant === 0)) && instant <= until;

/** A recording's content, with lookups by actor and by time, and the names of things. */
export class Recording {
  /** @type {Map<Place, Place[]>} */
  #volumes = new Map();
  /** @type {Map<Place, Bar[]>} */
  #bars = new Map();
  /** @type {Map<Place, Health[]>} */
  #healths = new Map();
  /** @type {Map<Place, Touch[]>} */
  #touches = new Map();

  /** @param {string} name @param {Content} content */
  constructor(name, content) {
    this.name = plain(name);
    this.content = content;
    this.steps = Math.max(content.seconds.length - 1, 0);
    for (const [place, volume] of content.volumes.entries()) append(this.#volumes, volume.actor, place);
    for (const bar of content.bars) append(this.#bars, bar.actor, bar);
    for (const health of content.healths) append(this.#healths, health.actor, health);
    for (const touch of content.touches) {
      for (const actor of new Set(touch.sides.map((side) => this.actorOf(side.volume))))
        append(this.#touches, actor, touch);
    }
  }

  /** @param {Place} volume */
  actorOf(volume) {
    return this.content.volumes[volume].actor;
  }

  /** @param {Place} actor */
  volumesOf(actor) {
    return this.#volumes.get(actor) ?? [];
  }

  /** @param {Place} actor */
  barsOf(actor) {
    return this.#bars.get(actor) ?? [];
  }

  /** @param {Place} actor */
  touchesOf(actor) {
    return this.#touches.get(actor) ?? [];
  }

  /** @param {Place} actor @param {Instant} instant */
  healthAt(actor, instant) {
    return this.#healths.get(actor)?.findLast((it) => it.at <= instant)?.health;
  }

  /** @param {Place} volume @param {Instant} instant */
  stateAt(volume, instant) {
    return this.content.volumes[volume].states.find((state) => holds(state, instant));
  }

  /** @param {VolumeState | undefined} state */
  treeOf(state) {
    return state && "tree" in state.form ? this.content.trees[state.form.tree] : undefined;
  }

  /** The world's number for the step that an instant is in. @param {Instant} instant */
  stepNumber(instant) {
    return this.content.firstStep + endOfStep(instant) - 1;
  }

  /**
   * The same time of the world, as an instant of another recording.
   * @param {Recording} other
   * @param {Instant} instant
   */
  instantIn(other, instant) {
    return instant + (this.content.firstStep - other.content.firstStep);
  }

  /** The world's seconds. @param {Instant} instant */
  secondsAt(instant) {
    const { seconds } = this.content;
    const start = clamp(Math.floor(instant), 0, this.steps);
    return (seconds[start] ?? 0) + this.stepLength(start + 1) * (instant - start);
  }

  /**
   * The seconds of the step that ends at a whole instant, or 0 if there is none.
   * @param {Instant} end
   */
  stepLength(end) {
    return this.content.seconds[end] - this.content.seconds[end - 1] || 0;
  }

  /** @param {Place} actor */
  actorName(actor) {
    const { name, id } = this.content.actors[actor];
    return plain(name || id);
  }

  /** @param {number} bit */
  groupName(bit) {
    return plain(this.content.groups.find((group) => group.bit === bit)?.name ?? `bit ${bit}`);
  }

  /** @param {number[]} bits */
  groupNames(bits) {
    return bits.map((bit) => this.groupName(bit)).join(", ") || "no group";
  }

  /**
   * The name of a node of a volume's tree, or "" if it has none.
   * @param {{ volume: Place | null, node: Place | null }} part
   * @param {Instant} instant
   */
  nodeName({ volume, node }, instant) {
    if (volume === null || node === null) return "";
    const state = this.stateAt(volume, instant) ?? this.content.volumes[volume].states.find((it) => it.from >= instant);
    return plain(this.treeOf(state)?.nodes[node]?.name ?? "");
  }

  /**
   * Such as "Knight (Head)".
   * @param {{ volume: Place, node: Place | null }} part
   * @param {Instant} instant
   */
  partName(part, instant) {
    const node = this.nodeName(part, instant);
    return this.actorName(this.actorOf(part.volume)) + (node && ` (${node})`);
  }
}
