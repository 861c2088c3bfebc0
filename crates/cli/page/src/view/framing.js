// Points the camera at what is selected.

/** @import { Vec3 } from "#page/math/vector.js" */
/** @import { Place } from "#page/recording/format.js" */
/** @import { Recording } from "#page/recording/recording.js" */
/** @import { Store } from "#page/store.js" */
/** @import { Camera } from "#page/view/camera.js" */
/** @import { Scene } from "#page/view/scene.js" */
/** @import { Subject } from "#page/view/subject.js" */
import { Bounds } from "#page/math/bounds.js";
import { distance, nearestOnSegment } from "#page/math/vector.js";
import { castOf } from "#page/recording/cast.js";
import { isTouching } from "#page/recording/masks.js";
import { Moment } from "#page/recording/moment.js";
import { boundsOf } from "#page/recording/pieces.js";
import { HAIR } from "#page/recording/recording.js";
import { bestAngles } from "#page/view/angle.js";

const SAMPLES = 12;

/**
 * All that is not scenery, through a stretch of time; or else the scenery.
 * @param {Recording} recording
 * @param {Store["range"]} range
 */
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

/** @param {Moment | undefined} moment @param {Place | null | undefined} actor */
function bodyOf(moment, actor) {
  if (!moment || typeof actor !== "number") return [];
  const { roles } = castOf(moment.recording);
  return moment.recording
    .volumesOf(actor)
    .flatMap((volume) => (roles[volume] === "scenery" ? [] : moment.pieces(volume)));
}

/**
 * Points around an actor's body.
 * @param {Moment | undefined} moment
 * @param {Place | null | undefined} actor
 */
const outlineOf = (moment, actor) => bodyOf(moment, actor).flatMap((piece) => boundsOf([piece]).corners);

/**
 * An actor's bounds, but for its scenery.
 * @param {Moment | undefined} moment
 * @param {Place | null | undefined} actor
 */
export const boundsOfActor = (moment, actor) => boundsOf(bodyOf(moment, actor));

/** @param {Camera} camera @param {Scene} scene @param {Subject} subject */
function frameSwing(camera, { now, then }, subject) {
  const { swing, outcome, sweep, target } = subject;
  const attacker = boundsOfActor(now, swing.actor);
  const victim = boundsOfActor(then ?? now, target);
  const points = [
    ...outlineOf(now, target),
    ...outlineOf(then, target),
    ...(outcome?.target === target ? (outcome?.points ?? []) : []),
  ];
  if (swing.shot && !victim.isEmpty) points.push(nearestOnSegment(swing.shot.start, swing.shot.end, victim.centre));

  // Of a long shot or flight, only the end matters.
  const isNear = (/** @type {Vec3} */ point) => victim.isEmpty || distance(point, victim.centre) < 2 * victim.diagonal;
  const path = [...sweep.trails.flat(), ...sweep.ghosts.flatMap((it) => boundsOf([it]).corners)].filter(isNear);
  const wielder = !attacker.isEmpty && isNear(attacker.centre) ? outlineOf(now, swing.actor) : [];

  const source = swing.shot?.start ?? (attacker.isEmpty ? sweep.trails.at(0)?.at(0) : attacker.centre);
  if (source && !victim.isEmpty) camera.turnTo(...bestAngles(subject, source, victim.centre));
  camera.frame([...points, ...path, ...wielder]);
}

/**
 * An actor and what it touches, unless that is far larger. Without combat, large zones are what matters.
 * @param {Moment} now
 * @param {Place} actor
 */
function boundsWithTouches(now, actor) {
  const bounds = boundsOf(now.piecesOfActor(actor));
  const largest = (castOf(now.recording).hasCombat ? 5 : 500) * bounds.diagonal;
  for (const touch of now.recording.touchesOf(actor).filter((it) => isTouching(it, now.instant))) {
    for (const side of touch.sides.map((it) => boundsOf(now.pieces(it.volume))))
      if (side.diagonal < largest) bounds.merge(side);
  }
  return bounds;
}

/**
 * The first few actors that differ, as both recordings have them.
 * @param {Store} store
 * @param {Scene} scene
 */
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
  if (selection.kind === "actor") bounds = boundsWithTouches(scene.now, selection.actor);
  if (selection.kind === "difference") bounds = boundsOfDifference(store, scene);
  camera.frame((bounds.isEmpty ? boundsOfFight(recording, range) : bounds).corners);
  if (!bounds.isEmpty) camera.zoom(0.75);
}
