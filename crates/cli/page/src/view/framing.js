// Points the camera at what is selected.

/** @import { Vec3 } from "#page/math/vector.js" */
/** @import { Place } from "#page/recording/format.js" */
/** @import { Recording } from "#page/recording/recording.js" */
/** @import { Store } from "#page/store.js" */
/** @import { Camera } from "#page/view/camera.js" */
/** @import { Scene } from "#page/view/scene.js" */
/** @import { Subject } from "#page/view/subject.js" */
import { Bounds } from "#page/math/bounds.js";
import { distance, dot, nearestOnSegment, subtract } from "#page/math/vector.js";
import { castOf } from "#page/recording/cast.js";
import { Moment } from "#page/recording/moment.js";
import { boundsOf } from "#page/recording/pieces.js";
import { HAIR } from "#page/recording/recording.js";

const SAMPLES = 12;

/** All that is not scenery, through a stretch of time; or else the scenery. @param {Recording} recording @param {Store["range"]} range */
export function boundsOfFight(recording, { from, until }) {
  const [fight, scenery] = [new Bounds(), new Bounds()];
  const { roles, fighters } = castOf(recording);
  for (let sample = 0; sample <= SAMPLES; sample++) {
    const moment = new Moment(recording, Math.max(from + ((until - from) * sample) / SAMPLES, from + HAIR));
    roles.forEach((role, volume) => {
      // A stray arrow would take the frame far from the fighters.
      if (role === "weapon" && fighters.size > 0 && !moment.state(volume)?.hangsFrom) return;
      if (role !== "scenery") fight.merge(boundsOf(moment.pieces(volume)));
      else if (sample === SAMPLES) scenery.merge(boundsOf(moment.pieces(volume)));
    });
  }
  return fight.isEmpty ? scenery : fight;
}

/** An actor's bounds, but for its scenery. @param {Moment | undefined} moment @param {Place | null | undefined} actor */
export function boundsOfActor(moment, actor) {
  if (!moment || typeof actor !== "number") return new Bounds();
  const { roles } = castOf(moment.recording);
  return boundsOf(
    moment.recording.volumesOf(actor).flatMap((volume) => (roles[volume] === "scenery" ? [] : moment.pieces(volume))),
  );
}

/** Looks across the line of an attack, from a little behind it, and on the side that a point is on. @param {Camera} camera @param {Vec3} from @param {Vec3} to @param {Vec3} point @param {number} angle */
function lookAcross(camera, from, to, point, angle) {
  const back = subtract(from, to);
  const side = dot(subtract(point, to), [back[2], 0, -back[0]]) < 0 ? -1 : 1;
  camera.turnTo(Math.atan2(back[0], back[2]) + side * angle, 0.42);
}

/** @param {Camera} camera @param {Scene} scene @param {Subject} subject */
function frameSwing(camera, { now, then }, { swing, outcome, sweep, target }) {
  const attacker = boundsOfActor(now, swing.actor);
  const victim = boundsOfActor(then ?? now, target);
  const bounds = boundsOfActor(now, target).merge(victim);
  for (const point of outcome && outcome.target === target ? outcome.points : []) bounds.add(point);
  if (swing.shot && !victim.isEmpty) bounds.add(nearestOnSegment(swing.shot.start, swing.shot.end, victim.centre));

  // Of a long shot or flight, only the end matters.
  const { centre } = bounds;
  const reach = victim.isEmpty ? Infinity : 1.6 * bounds.diagonal;
  const isNear = (/** @type {Vec3} */ point) => reach === Infinity || distance(point, centre) < reach;
  for (const part of [attacker, ...sweep.ghosts.map((it) => boundsOf([it]))])
    if (!part.isEmpty && isNear(part.centre)) bounds.merge(part);
  for (const point of sweep.trails.flat().filter(isNear)) bounds.add(point);

  const source = swing.shot?.start ?? (attacker.isEmpty ? sweep.trails.at(0)?.at(0) : attacker.centre);
  if (source && !victim.isEmpty)
    lookAcross(camera, source, victim.centre, outcome?.points.at(0) ?? source, swing.shot ? 0.5 : 1.15);
  camera.frame(bounds);
}

/** The first few actors that differ, as both recordings have them. @param {Store} store @param {Scene} scene */
function boundsOfDifference({ comparison }, { now, other }) {
  const handles = [...new Set(comparison?.differences.map((it) => it.actor))].slice(0, 4);
  const bounds = new Bounds();
  for (const moment of other ? [now, other] : [now]) {
    moment.content.actors.forEach(({ id }, actor) => {
      if (handles.includes(id)) bounds.merge(boundsOfActor(moment, actor));
    });
  }
  return bounds;
}

/** @param {Camera} camera @param {Store} store @param {Scene} scene @param {Subject | undefined} subject */
export function frameSelection(camera, store, scene, subject) {
  const { selection, recording, range } = store;
  if (subject) return frameSwing(camera, scene, subject);
  let bounds = new Bounds();
  if (selection.kind === "actor") bounds = boundsOf(scene.now.piecesOfActor(selection.actor));
  if (selection.kind === "difference") bounds = boundsOfDifference(store, scene);
  camera.frame(bounds.isEmpty ? boundsOfFight(recording, range) : bounds);
  if (!bounds.isEmpty) camera.zoom(0.75);
}
