// What is written over the view: names, paths, contacts and gaps.

/** @import { Bounds } from "#page/math/bounds.js" */
/** @import { Vec3 } from "#page/math/vector.js" */
/** @import { Place } from "#page/recording/format.js" */
/** @import { Moment } from "#page/recording/moment.js" */
/** @import { Store } from "#page/store.js" */
/** @import { Annotator } from "#page/view/annotator.js" */
/** @import { Scene } from "#page/view/scene.js" */
/** @import { Subject } from "#page/view/subject.js" */
import { add, distance, scale } from "#page/math/vector.js";
import { castOf } from "#page/recording/cast.js";
import { boundsOf } from "#page/recording/pieces.js";
import { holds } from "#page/recording/recording.js";
import { outcomesOf, verdictOf } from "#page/recording/swings.js";
import { BAR_STYLES, INK, LOOKS } from "#page/styles.js";
import { counted, number } from "#page/text.js";
import { boundsOfActor } from "#page/view/framing.js";

/** A hit or a shot stays in view for so many steps, or nobody would see it during play. */
const LINGER = 10;

/** With more actors than this, only those that are selected have names. */
const MOST_NAMES = 16;

/** @param {Bounds} bounds @returns {Vec3} */
const topOf = ({ centre, high }) => [centre[0], high[1], centre[2]];

/** @param {Annotator} draw @param {Moment} moment @param {Place} actor */
function nameActor(draw, moment, actor, suffix = "") {
  const { recording, instant } = moment;
  const bounds = boundsOf(
    moment
      .piecesOfActor(actor)
      .filter((piece) => piece.volume === null || castOf(recording).roles[piece.volume] !== "hitBox"),
  );
  const states = recording
    .barsOf(actor)
    .filter((bar) => bar.kind !== "move" && bar.kind !== "cancellable" && holds(bar, instant));
  const words = [recording.actorName(actor) + suffix, ...new Set(states.map((bar) => BAR_STYLES[bar.kind].label))];
  if (!bounds.isEmpty) draw.label(words.join(" · "), topOf(bounds));
}

/** @param {Annotator} draw @param {Scene} scene @param {Subject} subject */
function annotateSwing(draw, { now, then }, { swing, outcome, sweep, target }) {
  const { recording } = now;
  for (const trail of sweep.trails) draw.line(trail, LOOKS.path.colour, 2);
  for (const tick of sweep.ticks) draw.mark("dot", tick, LOOKS.path.colour);
  for (const { hit } of outcomesOf(swing)) if (hit) draw.mark("hit", hit.point);

  const [before, after] = [then, now].map((moment) => boundsOfActor(moment, target));
  if (target !== undefined && !before.isEmpty) {
    if (!after.isEmpty) draw.line([before.centre, after.centre], LOOKS.past.colour, 1.5, [2, 4]);
    draw.label(
      `${recording.actorName(target)} then, ${counted(Number(number(swing.lag)), "step")} before`,
      topOf(before),
      { colour: LOOKS.past.colour },
    );
  }

  const point = outcome?.points.at(-1);
  if (!outcome || !point) return;
  const part = recording.nodeName(outcome, outcome.at) || recording.actorName(outcome.target);
  const gap = distance(outcome.points[0], point);
  if (outcome.hit) {
    draw.line([point, add(point, scale(outcome.hit.normal, 36 / draw.camera.pixelsPerUnit(point)))], INK.text, 1.5);
  } else {
    draw.line(outcome.points, INK.back, 5);
    draw.line(outcome.points, INK.text, 2, [4, 3]);
    for (const end of outcome.points) draw.mark("miss", end);
  }
  const text = outcome.hit
    ? `${verdictOf(outcome)}: ${part}`
    : gap > 0
      ? `miss: ${number(gap, 2)} from ${part}`
      : `miss: touched ${part}`;
  const isLeftOfAttacker =
    draw.camera.project(point)[0] < draw.camera.project(boundsOfActor(now, swing.actor).centre)[0];
  draw.label(text, point, { colour: INK.accent, aside: isLeftOfAttacker ? -80 : 80 });
}

/** @param {Annotator} draw @param {Moment} now */
function annotateRecentSwings(draw, { content, instant }) {
  const isRecent = (/** @type {number} */ at) => at <= instant && instant < at + LINGER;
  for (const { shot, from, hits } of content.swings) {
    if (shot && isRecent(from)) draw.line([shot.start, shot.end], `${LOOKS.path.colour}a0`, 1.25);
    for (const hit of hits) if (isRecent(hit.at)) draw.mark("hit", hit.point);
  }
}

/** A model's skeleton, or the pivots of a sprite. @param {Annotator} draw @param {Moment} now */
function drawBones(draw, now) {
  now.content.volumes.forEach((_, volume) => {
    const tree = now.tree(volume);
    if (!tree || tree.boxKind) return;
    const joints = now.bones(volume).map((bone) => bone.pose.position);
    tree.nodes.forEach(({ parent }, node) => {
      if (parent !== null && tree.nodes[parent].parent !== null)
        draw.line([joints[parent], joints[node]], `${INK.text}60`, 1);
    });
  });
}

/** @param {Annotator} draw @param {Store} store @param {Scene} scene @param {Subject | undefined} subject */
export function drawOverlay(draw, { recording, selection, chapter }, scene, subject) {
  const { now, then } = scene;
  if (subject) annotateSwing(draw, scene, subject);
  else annotateRecentSwings(draw, now);
  if (selection.kind === "actor" && selection.part) {
    const bounds = boundsOf(now.piecesOfPart(selection.part));
    const name = recording.nodeName(selection.part, now.instant);
    if (name && !bounds.isEmpty) draw.label(name, bounds.centre, { colour: INK.accent, aside: 70 });
  }
  if (chapter) {
    drawBones(draw, now);
    draw.mark("dot", [0, 0, 0]);
    return;
  }
  const { fighters } = castOf(recording);
  const everyone = fighters.size > 0 ? [...fighters] : [...recording.content.actors.keys()];
  const selected = subject
    ? [subject.target, subject.swing.actor]
    : selection.kind === "actor"
      ? [selection.actor]
      : [];
  for (const actor of new Set([...selected, ...(everyone.length <= MOST_NAMES ? everyone : [])])) {
    if (typeof actor === "number") nameActor(draw, now, actor, then && actor === subject?.target ? " now" : "");
  }
}
