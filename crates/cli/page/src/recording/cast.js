// Who is who in a recording. It does not say, so this is inferred from what each actor and volume does.

/** @import { Channels, Place, Volume } from "#page/recording/format.js" */
/** @import { Recording } from "#page/recording/recording.js" */
import { cached } from "#page/collections.js";
import { Moment } from "#page/recording/moment.js";
import { boundsOf, distanceToPieces } from "#page/recording/pieces.js";

/**
 * A shell is around its own actor's body, as a controller's capsule is. A blast is a weapon that can engulf a figure.
 * @typedef {"body" | "weapon" | "hitBox" | "pushBox" | "scenery" | "shell" | "blast"} Role
 */

/** A thing that is so many times as large as most is a zone or a platform, even if it moves. */
const HUGE = 5;

/** Only so many of an actor's volumes are looked for inside each other, since a level can have thousands. */
const MOST_SIBLINGS = 16;

/** Infinite if there are none. @param {number[]} sizes */
const median = (sizes) => sizes.toSorted((a, b) => a - b)[sizes.length >> 1] || Infinity;

/** @param {Channels} channels */
const changes = ({ position, rotation }) =>
  [position, rotation].some((keys) =>
    keys?.values.some((value, i) => value !== keys.values[i % (keys.values.length / keys.times.length)]),
  );

/** @param {Volume} volume */
const moves = (volume) =>
  volume.play.instants.length > 0 ||
  volume.states.some((it) => it.hangsFrom) ||
  [volume.frame, volume.offset, ...volume.bones].some(changes);

/**
 * Those who swing, have a bar or health, or are hit in combat.
 * @param {Recording} recording
 */
function fightersOf({ content }) {
  const fighters = new Set([...content.bars, ...content.healths].map((it) => it.actor));
  for (const { actor, hits } of content.swings) {
    if (actor !== null) fighters.add(actor);
    for (const hit of hits) if (hit.outcome !== "met" && hit.outcome !== "clashed") fighters.add(hit.victim);
  }
  return fighters;
}

/** @type {(recording: Recording) => { fighters: Set<Place>, roles: Role[], hasCombat: boolean }} */
export const castOf = cached((/** @type {Recording} */ recording) => {
  const { volumes, swings, bars, healths } = recording.content;
  const fighters = fightersOf(recording);
  const weapons = new Set(
    swings.flatMap((swing) => swing.strikers.filter((it) => it.node === null).map((it) => it.volume)),
  );
  const firstPieces = volumes.map(({ states }, place) => new Moment(recording, states[0]?.until ?? 0).pieces(place));
  const bounds = firstPieces.map(boundsOf);
  const sizes = bounds.map((it) => it.diagonal);
  const usualSize = median(sizes.filter((_, place) => moves(volumes[place])));
  const figureSize = median(sizes.filter((_, place) => fighters.has(volumes[place].actor)));

  /** @param {Place} place */
  const isShell = (place) =>
    recording
      .volumesOf(volumes[place].actor)
      .slice(0, MOST_SIBLINGS)
      .some((inner) => {
        const least = recording.treeOf(volumes[inner].states[0]) ? 0.7 * sizes[inner] : 2 * sizes[inner];
        return (
          sizes[inner] > 0 && sizes[place] > least && distanceToPieces(firstPieces[place], bounds[inner].centre) === 0
        );
      });
  /** @param {Place} place */
  const isBlast = (place) =>
    firstPieces[place].some(
      ({ shape }) => shape.kind === "rounded" && Math.min(...shape.halfSides) + shape.radius > 0.2 * figureSize,
    );

  const roles = volumes.map((volume, place) => {
    const tree = recording.treeOf(volume.states[0]);
    if (tree?.boxKind) return tree.boxKind === "hit" ? "hitBox" : tree.boxKind === "push" ? "pushBox" : "body";
    if (weapons.has(place) && !(tree && fighters.has(volume.actor))) return isBlast(place) ? "blast" : "weapon";
    if (firstPieces[place].some((piece) => piece.shape.kind === "halfSpace")) return "scenery";
    if (!tree && (fighters.has(volume.actor) || moves(volume)) && isShell(place)) return "shell";
    if (fighters.has(volume.actor)) return "body";
    if (volume.states[0]?.hangsFrom) return "weapon";
    if (sizes[place] > HUGE * usualSize) return "scenery";
    const isFigure = tree && firstPieces[place].some((piece) => piece.shape.kind === "rounded");
    return isFigure || moves(volume) ? "body" : "scenery";
  });
  return { fighters, roles, hasCombat: bars.length + healths.length > 0 || swings.some((swing) => !swing.shot) };
});
