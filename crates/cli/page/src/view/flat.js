// Draws a scene in 2D, as outlines with a thin fill, so that boxes which overlap all show.

/** @import { Pen } from "#page/canvas.js" */
/** @import { Lines, Mesh } from "#page/recording/format.js" */
/** @import { Piece } from "#page/recording/pieces.js" */
/** @import { Camera } from "#page/view/camera.js" */
/** @import { Scene } from "#page/view/scene.js" */
import { fillWith } from "#page/canvas.js";
import { cached } from "#page/collections.js";
import { rotate, toWorld } from "#page/math/pose.js";
import { AXES, add, cross, distance, length, normalize, scale, vectorAt } from "#page/math/vector.js";
import { cornersOf } from "#page/recording/pieces.js";
import { INK, LOOKS } from "#page/styles.js";

/** @typedef {[number, number]} Pixel */
/** @typedef {{ fill: Path2D, outline: Path2D }} Figure */

/**
 * The convex hull, clockwise on the screen, by Andrew's monotone chain.
 * @param {Pixel[]} points
 */
function hullOf(points) {
  const sorted = points
    .toSorted((a, b) => a[0] - b[0] || a[1] - b[1])
    .filter((it, i, all) => i === 0 || it[0] !== all[i - 1][0] || it[1] !== all[i - 1][1]);
  const chain = (/** @type {Pixel[]} */ run) => {
    /** @type {Pixel[]} */
    const kept = [];
    for (const c of run) {
      while (kept.length > 1) {
        const [a, b] = kept.slice(-2);
        if ((b[0] - a[0]) * (c[1] - a[1]) > (b[1] - a[1]) * (c[0] - a[0])) break;
        kept.pop();
      }
      kept.push(c);
    }
    return kept.slice(0, -1);
  };
  return sorted.length > 1 ? [...chain(sorted), ...chain(sorted.toReversed())] : sorted;
}

/**
 * All within a radius of a convex polygon.
 * @param {Pixel[]} hull
 * @param {number} radius
 */
function roundedPath(hull, radius) {
  const path = new Path2D();
  /** @type {(from: Pixel, to: Pixel) => number} */
  const outwards = (from, to) => Math.atan2(from[0] - to[0], to[1] - from[1]);
  hull.forEach((corner, i) => {
    const [before, after] = [hull[(i + hull.length - 1) % hull.length], hull[(i + 1) % hull.length]];
    if (hull.length === 1) path.arc(...corner, radius, 0, 2 * Math.PI);
    else path.arc(...corner, radius, outwards(before, corner), outwards(corner, after));
  });
  path.closePath();
  return path;
}

/**
 * A mesh's outline is the edges that only one triangle has.
 * @type {(shape: Mesh | Lines) => Figure}
 */
const figureOf = cached((/** @type {Mesh | Lines} */ shape) => {
  /** @type {string[]} */
  const fill = [];
  /** @type {Set<string>} */
  const edges = new Set();
  const pointAt = (/** @type {number} */ i) => vectorAt(shape.kind === "mesh" ? shape.vertices : shape.points, i);
  const text = (/** @type {number[]} */ [x, y]) => `${x} ${y}`;
  if (shape.kind === "lines") {
    for (let i = 0; i < shape.points.length / 3; i += 2) edges.add(`M${text(pointAt(i))}L${text(pointAt(i + 1))}`);
  } else {
    for (let i = 0; i < shape.triangles.length; i += 3) {
      const [a, b, c] = [0, 1, 2].map((corner) => pointAt(shape.triangles[i + corner]));
      // Triangles that wind alike do not cancel where they overlap.
      const corners = ((b[0] - a[0]) * (c[1] - a[1]) > (b[1] - a[1]) * (c[0] - a[0]) ? [a, b, c] : [a, c, b]).map(text);
      fill.push(`M${corners.join("L")}z`);
      for (const edge of corners.map((it, k) => `M${[it, corners[(k + 1) % 3]].sort().join("L")}`)) {
        if (!edges.delete(edge)) edges.add(edge);
      }
    }
  }
  return { fill: new Path2D(fill.join("")), outline: new Path2D([...edges].join("")) };
});

/** A piece in the screen's pixels. @type {(piece: Piece, camera: Camera) => Figure} */
function project(piece, camera) {
  const { shape, pose, stretch } = piece;
  const zoom = camera.pixelsPerUnit(camera.target);
  if (shape.kind === "rounded") {
    const path = roundedPath(hullOf(cornersOf(piece).map((it) => camera.project(it))), shape.radius * zoom);
    return { fill: path, outline: path };
  }
  if (shape.kind === "halfSpace") {
    const reach = distance(pose.position, camera.target) + (camera.width + camera.height) / zoom;
    const along = scale(normalize(cross(shape.normal, AXES[2])), reach);
    const ends = [along, scale(along, -1)];
    const corners = [...ends, ...ends.map((end) => add(end, scale(shape.normal, -reach)))];
    const path = roundedPath(hullOf(corners.map((it) => camera.project(toWorld(pose, it)))), 0);
    return { fill: path, outline: path };
  }
  const [x, y] = [0, 1].map((axis) => scale(rotate(pose.rotation, AXES[axis]), stretch[axis] * zoom));
  const toScreen = new DOMMatrix([x[0], -x[1], y[0], -y[1], ...camera.project(pose.position)]);
  const [fill, outline] = [new Path2D(), new Path2D()];
  fill.addPath(figureOf(shape).fill, toScreen);
  outline.addPath(figureOf(shape).outline, toScreen);
  return { fill, outline };
}

/** @type {(piece: Piece, camera: Camera) => boolean} */
function mayBeInView({ shape, pose }, camera) {
  if (shape.kind !== "rounded") return true;
  const reach = (length(shape.halfSides) + shape.radius) * camera.pixelsPerUnit(pose.position);
  const [x, y] = camera.project(pose.position);
  return x > -reach && x < camera.width + reach && y > -reach && y < camera.height + reach;
}

/** @param {Pen} pen @param {Camera} camera */
function drawGrid(pen, camera) {
  const cell = camera.gridSpacing * camera.pixelsPerUnit(camera.target);
  const [x, y] = camera.project([0, 0, 0]);
  pen.fillStyle = `${INK.line}70`;
  for (let at = x % cell; at < camera.width; at += cell) pen.fillRect(Math.round(at), 0, 1, camera.height);
  for (let at = y % cell; at < camera.height; at += cell) pen.fillRect(0, Math.round(at), camera.width, 1);
}

/** @param {Pen} pen @param {Scene} scene @param {Camera} camera */
export function drawFlat(pen, { pieces }, camera) {
  drawGrid(pen, camera);
  for (const [look, list] of pieces) {
    pen.strokeStyle = look.alpha === 1 || look.isDashed ? look.colour : `${look.colour}80`;
    pen.lineWidth = look.alpha === 1 ? 2 : 1.25;
    pen.setLineDash(look.isDashed ? [6, 4] : []);
    for (const piece of list.filter((it) => mayBeInView(it, camera))) {
      const { fill, outline } = project(piece, camera);
      fillWith(pen, fill, look, look === LOOKS.scenery ? look.alpha : 0.3 * look.alpha);
      pen.stroke(outline);
    }
  }
  pen.setLineDash([]);
}
