// What is written over the view: names, paths, contacts and gaps.

/** @import { Piece } from "#page/recording/pieces.js" */
/** @import { Place } from "#page/recording/format.js" */
/** @import { Moment } from "#page/recording/moment.js" */
/** @import { Store } from "#page/store.js" */
/** @import { Annotator } from "#page/view/annotator.js" */
/** @import { Scene } from "#page/view/scene.js" */
/** @import { Subject } from "#page/view/subject.js" */
import { add, distance, dot, scale, subtract } from "#page/math/vector.js";
import { castOf } from "#page/recording/cast.js";
import { boundsOf, cornersOf } from "#page/recording/pieces.js";
import { holds } from "#page/recording/recording.js";
import { outcomesOf, verdictOf } from "#page/recording/swings.js";
import { BAR_STYLES, INK, LOOKS } from "#page/styles.js";
import { counted, number } from "#page/text.js";
import { boundsOfActor } from "#page/view/framing.js";

/** A hit or a shot stays in view for so many steps, or nobody would see it during play. */
const LINGER = 10;

/** With more actors than this, only those that are selected have names. */
const MOST_NAMES = 16;

/**
 * Puts a label over whichever of these pieces is highest in the view.
 * @param {Annotator} draw
 * @param {string} text
 * @param {Piece[]} pieces
 * @param {string} [colour]
 */
function labelOver(draw, text, pieces, colour) {
  const { up } = draw.camera;
  const tops = pieces
    .filter((piece) => piece.shape.kind !== "halfSpace")
    .map((piece) => {
      const { centre } = boundsOf([piece]);
      const height = Math.max(...cornersOf(piece).map((corner) => dot(subtract(corner, centre), up)));
      return add(centre, scale(up, height + (piece.shape.kind === "rounded" ? piece.shape.radius : 0)));
    });
  if (tops.length > 0)
    draw.label(
      text,
      tops.reduce((a, b) => (dot(b, up) > dot(a, up) ? b : a)),
      { colour },
    );
}

/** @param {Annotator} draw @param {Moment} moment @param {Place} actor */
function nameActor(draw, moment, actor, suffix = "") {
  const { recording, instant } = moment;
  const { roles } = castOf(recording);
  const pieces = recording
    .volumesOf(actor)
    .flatMap((volume) => (roles[volume] === "hitBox" ? [] : moment.pieces(volume)));
  const states = recording
    .barsOf(actor)
    .filter((bar) => bar.kind !== "move" && bar.kind !== "cancellable" && holds(bar, instant));
  const words = [recording.actorName(actor) + suffix, ...new Set(states.map((bar) => BAR_STYLES[bar.kind].label))];
  labelOver(draw, words.join(" · "), pieces);
}

/** @param {Annotator} draw @param {Scene} scene @param {Subject} subject */
function annotateSwing(draw, { now, then }, { swing, outcome, sweep, target }) {
  const { recording } = now;
  for (const trail of sweep.trails) draw.line(trail, LOOKS.path.colour, 2);
  for (const tick of sweep.ticks) draw.mark("dot", tick, LOOKS.path.colour);
  for (const { hit } of outcomesOf(recording, swing)) if (hit) draw.mark("hit", hit.point);

  const [before, after] = [then, now].map((moment) => boundsOfActor(moment, target));
  if (then && target !== undefined && !before.isEmpty) {
    if (!after.isEmpty) draw.line([before.centre, after.centre], LOOKS.past.colour, 1.5, [2, 4]);
    const text = `${recording.actorName(target)} then, ${counted(Number(number(swing.lag)), "step")} before`;
    labelOver(draw, text, then.piecesOfActor(target), LOOKS.past.colour);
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
    ? `${verdictOf(recording, swing, outcome)}: ${part}`
    : gap > 0
      ? `${number(gap, 2)} from ${part}`
      : `touched ${part}`;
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

/**
 * A model's bones. Those that lead to no part, such as a rig's controls, are left out.
 * @param {Annotator} draw
 * @param {Moment} now
 */
function drawBones(draw, now) {
  now.content.volumes.forEach((_, volume) => {
    const tree = now.tree(volume);
    if (!tree || tree.boxKind) return;
    const joints = now.bones(volume).map((bone) => bone.pose.position);
    const shown = new Set(tree.parts.length > 0 ? tree.parts.map((part) => part.node) : tree.nodes.keys());
    // A set's loop also visits what is added during it.
    for (const node of shown) {
      const { parent } = tree.nodes[node];
      if (parent === null || tree.nodes[parent].parent === null) continue;
      shown.add(parent);
      draw.line([joints[parent], joints[node]], `${INK.text}60`, 1);
    }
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
  const { fighters, hasCombat } = castOf(recording);
  const everyone = hasCombat ? [...fighters] : [...recording.content.actors.keys()];
  const selected = subject
    ? [subject.target, subject.swing.actor]
    : selection.kind === "actor"
      ? [selection.actor]
      : [];
  for (const actor of new Set([...selected, ...(everyone.length <= MOST_NAMES ? everyone : [])])) {
    if (typeof actor === "number") nameActor(draw, now, actor, then && actor === subject?.target ? " now" : "");
  }
}
