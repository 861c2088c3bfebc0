// The vertices that WebGL draws.
//
// Each vertex is a `corner` and a `normal`, and an instance puts it at `corner * halfSides + normal * radius`. So one
// mesh serves for every sphere, capsule and lozenge: a sphere whose eight octants are pulled apart.

/** @import { Vec3 } from "#page/math/vector.js" */
/** @import { Lines, Mesh } from "#page/recording/format.js" */
import { add, cross, dot, scale, subtract } from "#page/math/vector.js";

/**
 * @typedef {object} Geometry
 * @property {Float32Array} corners
 * @property {Float32Array} [normals]
 * @property {Uint32Array} indices
 * @property {boolean} [isLines]
 * @property {boolean} [isClosed] Whether its back faces can be left out.
 */

/**
 * With so many segments to a quarter turn. With a `radius` of 0 it leaves out the triangles that a box has no use for.
 * @param {number} segments
 * @param {0 | 1} radius
 * @returns {Geometry}
 */
function roundedBox(segments, radius) {
  const quarter = Array.from({ length: segments + 1 }, (_, i) => (i / segments) * (Math.PI / 2));
  const around = [
    [1, 1],
    [-1, 1],
    [-1, -1],
    [1, -1],
  ].flatMap(([x, z], turn) => quarter.map((it) => ({ x, z, angle: it + (turn * Math.PI) / 2 })));
  // The first and last rows are the middles of the top and the bottom.
  const rows = [
    { y: 1, width: 0, angle: 0 },
    ...[1, -1].flatMap((y, half) => quarter.map((it) => ({ y, width: 1, angle: it + (half * Math.PI) / 2 }))),
    { y: -1, width: 0, angle: Math.PI },
  ];
  /** @type {{ corner: Vec3, normal: Vec3 }[]} */
  const vertices = rows.flatMap((row) =>
    around.map(({ x, z, angle }) => ({
      corner: [x * row.width, row.y, z * row.width],
      normal: [Math.sin(row.angle) * Math.cos(angle), Math.cos(row.angle), Math.sin(row.angle) * Math.sin(angle)],
    })),
  );
  const points = vertices.map((it) => add(it.corner, scale(it.normal, radius)));
  const triangles = points.slice(around.length).flatMap((_, i) => {
    const next = i - (i % around.length) + ((i + 1) % around.length);
    return [
      [i, next, i + around.length],
      [next, next + around.length, i + around.length],
    ];
  });
  const hasArea = (/** @type {number[]} */ [a, b, c]) =>
    dot(cross(subtract(points[b], points[a]), subtract(points[c], points[a])), points[a]) > 1e-6;
  return {
    corners: new Float32Array(vertices.flatMap((it) => it.corner)),
    normals: new Float32Array(vertices.flatMap((it) => it.normal)),
    indices: new Uint32Array(triangles.filter(hasArea).flat()),
    isClosed: true,
  };
}

export const BOX = roundedBox(1, 0);
export const [COARSE, MEDIUM, FINE] = [1, 3, 8].map((segments) => roundedBox(segments, 1));

/** A square in the XZ plane. @type {Geometry} */
export const SQUARE = {
  corners: new Float32Array([-1, 0, -1, 1, 0, -1, -1, 0, 1, 1, 0, 1]),
  indices: new Uint32Array([0, 2, 1, 1, 2, 3]),
};

/**
 * It has no normals, so each triangle is shaded flat.
 * @param {Mesh | Lines} shape
 * @returns {Geometry}
 */
export function geometryOf(shape) {
  if (shape.kind === "mesh") return { corners: shape.vertices, indices: shape.triangles };
  return {
    corners: shape.points,
    indices: Uint32Array.from({ length: shape.points.length / 3 }, (_, i) => i),
    isLines: true,
  };
}
