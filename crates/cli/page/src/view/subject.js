// What a selected swing is about: its path, and the actors that take part.

/** @import { Place, Swing } from "#page/recording/format.js" */
/** @import { Recording } from "#page/recording/recording.js" */
/** @import { SwingSelection } from "#page/store.js" */
/** @import { Sweep } from "#page/view/sweep.js" */
import { distance, nearestOnSegment } from "#page/math/vector.js";
import { castOf } from "#page/recording/cast.js";
import { Moment } from "#page/recording/moment.js";
import { boundsOf } from "#page/recording/pieces.js";
import { outcomesOf, rewound } from "#page/recording/swings.js";
import { sweepOf } from "#page/view/sweep.js";

/** @typedef {SwingSelection & { sweep: Sweep, target: Place | undefined, involved: Set<Place> }} Subject */

/**
 * The actor whose body a shot passed nearest, as of the time that it was rewound to.
 * @param {Recording} recording
 * @param {Swing} swing
 */
function nearestToShot(recording, swing) {
  if (!swing.shot) return undefined;
  const { start, end } = swing.shot;
  const then = new Moment(recording, rewound(recording, swing, swing.from));
  /** @type {{ actor?: Place, gap: number }} */
  let nearest = { gap: Infinity };
  castOf(recording).roles.forEach((role, volume) => {
    const actor = recording.actorOf(volume);
    if (role !== "body" || actor === swing.actor) return;
    const { centre, diagonal, isEmpty } = boundsOf(then.pieces(volume));
    const gap = distance(centre, nearestOnSegment(start, end, centre));
    // A query names no shooter, but it starts at him.
    if (!isEmpty && gap < nearest.gap && distance(centre, start) > diagonal / 2) nearest = { actor, gap };
  });
  return nearest.actor;
}

/** @type {(recording: Recording, selection: SwingSelection) => Subject} */
export function subjectOf(recording, selection) {
  const { swing, outcome } = selection;
  const metScenery = outcome?.hit && castOf(recording).roles[outcome.hit.volume] === "scenery";
  const target = (outcome && !metScenery ? undefined : nearestToShot(recording, swing)) ?? outcome?.target;
  const actors = [
    swing.actor,
    target,
    ...swing.strikers.map((it) => recording.actorOf(it.volume)),
    ...outcomesOf(recording, swing)
      .filter((it) => it.hit)
      .map((it) => it.target),
  ];
  return {
    ...selection,
    sweep: sweepOf(recording, swing),
    target,
    involved: new Set(actors.filter((it) => typeof it === "number")),
  };
}
