// Sorts the pieces of one instant by how they are to look.

/** @import { Role } from "#page/recording/cast.js" */
/** @import { Place } from "#page/recording/format.js" */
/** @import { Piece } from "#page/recording/pieces.js" */
/** @import { Store } from "#page/store.js" */
/** @import { Look } from "#page/styles.js" */
/** @import { Subject } from "#page/view/subject.js" */
import { append } from "#page/collections.js";
import { castOf } from "#page/recording/cast.js";
import { isTouching } from "#page/recording/masks.js";
import { Moment } from "#page/recording/moment.js";
import { holds } from "#page/recording/recording.js";
import { rewound } from "#page/recording/swings.js";
import { LOOKS } from "#page/styles.js";

/**
 * @typedef {object} Scene
 * @property {Moment} now
 * @property {Moment | undefined} then The time that the selected swing was rewound to, if it was.
 * @property {Moment | undefined} other The same step of the other recording, if it has that step.
 * @property {Map<Look, Piece[]>} pieces In the order in which they are drawn.
 */

/** @type {Record<Role, Look>} */
const LOOK_OF_ROLE = {
  body: LOOKS.body,
  weapon: LOOKS.weapon,
  hitBox: LOOKS.striking,
  pushBox: LOOKS.pushBox,
  scenery: LOOKS.scenery,
  shell: LOOKS.shell,
  blast: LOOKS.shell,
};

/** Some volumes, or single nodes of them. */
class PartSet {
  /** @type {Map<Place | null, (Place | null)[]>} */
  #nodes = new Map();

  /** @param {{ volume: Place | null, node: Place | null }[]} parts */
  constructor(parts) {
    for (const { volume, node } of parts) append(this.#nodes, volume, node);
  }

  /** @param {Piece} piece */
  has({ volume, node }) {
    return this.#nodes.get(volume)?.some((it) => it === null || it === node) ?? false;
  }
}

/** The struck or nearest part, or what has been clicked. @param {Store} store */
function chosenParts({ selection, recording }) {
  if (selection.kind === "swing") return selection.outcome ? [selection.outcome] : [];
  if (selection.kind !== "actor") return [];
  return selection.part
    ? [selection.part]
    : recording.volumesOf(selection.actor).map((volume) => ({ volume, node: null }));
}

/**
 * The other recording's pieces, for each volume that is not exactly where this one has it.
 * @param {Moment} now
 * @param {Moment} other
 */
function strayPieces(now, other) {
  const places = new Map(now.content.volumes.map((volume, place) => [volume.id, place]));
  /** @type {(a: Piece, b: Piece) => boolean} */
  const coincide = ({ pose: a }, { pose: b }) =>
    a.position.every((it, i) => it === b.position[i]) && a.rotation.every((it, i) => it === b.rotation[i]);
  return other.content.volumes.flatMap(({ id }, volume) => {
    const place = places.get(id);
    const [ours, theirs] = [place === undefined ? [] : now.pieces(place), other.pieces(volume)];
    return ours.length === theirs.length && theirs.every((piece, i) => coincide(piece, ours[i])) ? [] : theirs;
  });
}

/** @param {Store} store */
function otherMoment({ recording, other, instant }) {
  const there = other ? recording.instantIn(other, instant) : -1;
  return other && there >= 0 && there <= other.steps ? new Moment(other, there) : undefined;
}

/** @type {(store: Store, subject: Subject | undefined) => Scene} */
export function sceneOf(store, subject) {
  const { recording, instant } = store;
  const { swings, touches, volumes } = recording.content;
  const now = new Moment(recording, instant);
  const then = subject?.swing.lag ? new Moment(recording, rewound(recording, subject.swing, instant)) : undefined;
  const other = otherMoment(store);
  const chosen = new PartSet(chosenParts(store));
  const striking = new PartSet(swings.filter((swing) => holds(swing, instant)).flatMap((swing) => swing.strikers));
  // In a fight, the swings tell what matters. Without one, the touches do.
  const showsTouches = !castOf(recording).hasCombat;
  const touching = new PartSet(
    showsTouches ? touches.filter((it) => isTouching(it, instant)).flatMap((it) => it.sides) : [],
  );

  /** @type {Map<Look, Piece[]>} */
  const pieces = new Map(Object.values(LOOKS).map((look) => [look, []]));
  castOf(recording).roles.forEach((role, volume) => {
    const { actor } = volumes[volume];
    // What is drawn as glass stays so, even when it is selected, or it would hide what is in it.
    const isHollow = LOOK_OF_ROLE[role].alpha < 1;
    const isRewound = then && actor === subject?.target && role !== "scenery";
    if (isRewound)
      for (const piece of then.pieces(volume))
        append(pieces, isHollow ? LOOK_OF_ROLE[role] : chosen.has(piece) ? LOOKS.chosen : LOOKS.past, piece);
    const state = now.state(volume);
    if (!state) return;
    const isBystander =
      subject?.target !== undefined && !subject.involved.has(actor) && !subject.involved.has(state.owner);

    const lookOf = (/** @type {Piece} */ piece) => {
      if (!state.isEnabled || (piece.node !== null && state.off.includes(piece.node))) return LOOKS.off;
      if (role === "blast" && striking.has(piece)) return LOOKS.blast;
      if (isHollow) return LOOK_OF_ROLE[role];
      if (isBystander) return LOOKS.bystander;
      if (striking.has(piece)) return LOOKS.striking;
      if (chosen.has(piece) && !isRewound) return LOOKS.chosen;
      return touching.has(piece) ? LOOKS.touching : LOOK_OF_ROLE[role];
    };
    for (const piece of now.pieces(volume)) append(pieces, lookOf(piece), piece);
  });
  if (subject) pieces.set(LOOKS.path, subject.sweep.ribbons).set(LOOKS.ghost, subject.sweep.ghosts);
  if (other) pieces.set(LOOKS.other, strayPieces(now, other));
  return { now, then, other, pieces: new Map([...pieces].filter(([, list]) => list.length > 0)) };
}
