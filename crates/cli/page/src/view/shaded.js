// Draws a scene in 3D, with one instanced call for each look and mesh.

/** @import { Pose } from "#page/math/pose.js" */
/** @import { Vec3 } from "#page/math/vector.js" */
/** @import { Piece } from "#page/recording/pieces.js" */
/** @import { Camera } from "#page/view/camera.js" */
/** @import { Gpu } from "#page/view/gpu.js" */
/** @import { Geometry } from "#page/view/meshes.js" */
/** @import { Scene } from "#page/view/scene.js" */
import { cached } from "#page/collections.js";
import { compose, IDENTITY, toLocal, toWorld, turningYTo } from "#page/math/pose.js";
import { add, normalize, scale } from "#page/math/vector.js";
import { LOOKS } from "#page/styles.js";
import { BOX, COARSE, FINE, geometryOf, MEDIUM, SQUARE } from "#page/view/meshes.js";
import { PATTERN_CODES } from "#page/view/shaders.js";

/** @typedef {[Geometry, Float32Array][]} Batches */

const geometryOfShape = cached(geometryOf);

/** The alpha of what is otherwise opaque, while the reader sees through it. */
const SEE_THROUGH = 0.4;

/** @type {(eye: Vec3, pose: Pose, halfSides: Vec3, radius: number) => number[]} */
const instance = (eye, { position: p, rotation: q }, half, radius) => [
  p[0] - eye[0],
  p[1] - eye[1],
  p[2] - eye[2],
  q[0],
  q[1],
  q[2],
  q[3],
  half[0],
  half[1],
  half[2],
  radius,
];

/**
 * The pieces but for half-spaces. A round one has as many triangles as its size on the screen calls for.
 * @type {(pieces: Piece[], camera: Camera) => Batches}
 */
function batchesOf(pieces, camera) {
  /** @type {Map<Geometry, number[]>} */
  const batches = new Map();
  const { eye } = camera;
  for (const { shape, pose, stretch } of pieces) {
    if (shape.kind === "halfSpace") continue;
    const isRounded = shape.kind === "rounded";
    const pixels = isRounded ? shape.radius * camera.pixelsPerUnit(pose.position) : 0;
    const geometry = !isRounded
      ? geometryOfShape(shape)
      : pixels === 0
        ? BOX
        : pixels < 3
          ? COARSE
          : pixels < 14
            ? MEDIUM
            : FINE;
    const floats = batches.get(geometry) ?? [];
    floats.push(...(isRounded ? instance(eye, pose, shape.halfSides, shape.radius) : instance(eye, pose, stretch, 0)));
    batches.set(geometry, floats);
  }
  return [...batches].map(([geometry, floats]) => [geometry, new Float32Array(floats)]);
}

/**
 * The part of a pose's XZ plane that is near the camera's target. Its middle is on a line of the grid.
 * @type {(plane: Pose, camera: Camera) => Batches}
 */
function patchOf(plane, camera) {
  const cell = 10 * camera.gridSpacing;
  const [x, , z] = toLocal(plane, camera.target).map((it) => Math.round(it / cell) * cell);
  const reach = 1.5 * camera.distance + cell;
  return [
    [
      SQUARE,
      new Float32Array(instance(camera.eye, { ...plane, position: toWorld(plane, [x, 0, z]) }, [reach, 0, reach], 0)),
    ],
  ];
}

/** @type {(gpu: Gpu, batches: Batches, colour: string, alpha: number, pattern: keyof typeof PATTERN_CODES) => void} */
function paint(gpu, batches, colour, alpha, pattern) {
  const [red, green, blue] = [1, 3, 5].map((at) => Number.parseInt(colour.slice(at, at + 2), 16) / 255);
  gpu.gl.uniform4f(gpu.uniform("colour"), red, green, blue, alpha);
  gpu.gl.uniform1i(gpu.uniform("pattern"), PATTERN_CODES[pattern]);
  for (const [geometry, instances] of batches) gpu.draw(geometry, instances);
}

/** @param {Gpu} gpu @param {Camera} camera */
function begin(gpu, camera) {
  const { gl } = gpu;
  gl.viewport(0, 0, gl.drawingBufferWidth, gl.drawingBufferHeight);
  gl.depthMask(true);
  gl.clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT);
  gl.enable(gl.DEPTH_TEST);
  gl.depthFunc(gl.LEQUAL);
  gl.enable(gl.BLEND);
  gl.blendFunc(gl.ONE, gl.ONE_MINUS_SRC_ALPHA);
  gl.uniformMatrix4fv(gpu.uniform("projection"), false, camera.projection);
  gl.uniform3fv(
    gpu.uniform("light"),
    normalize(add(add(scale(camera.back, 0.7), scale(camera.right, -0.45)), [0, 0.8, 0])),
  );
  gl.uniform1f(gpu.uniform("gridSpacing"), camera.gridSpacing);
  gl.uniform1f(gpu.uniform("pixelRatio"), devicePixelRatio);
}

/**
 * Scenery never hides the fight. All of it is drawn faintly behind, and only its nearest surface tints what it covers.
 * @param {Gpu} gpu @param {Scene} scene @param {Camera} camera
 * @param {{ floor: number, isSeeThrough: boolean }} options The height of the grid that stands in for a ground.
 */
export function drawShaded(gpu, { pieces }, camera, { floor, isSeeThrough }) {
  const { gl } = gpu;
  const { scenery } = LOOKS;
  const level = batchesOf(pieces.get(scenery) ?? [], camera);
  const planes = [...pieces.values()]
    .flat()
    .flatMap(({ shape, pose }) =>
      shape.kind === "halfSpace" ? [compose(pose, { ...IDENTITY, rotation: turningYTo(shape.normal) })] : [],
    );
  begin(gpu, camera);

  gl.depthMask(false);
  for (const plane of planes) paint(gpu, patchOf(plane, camera), scenery.colour, 0.14, "grid");
  if (planes.length === 0)
    paint(gpu, patchOf({ ...IDENTITY, position: [0, floor, 0] }, camera), scenery.colour, 0.03, "grid");
  paint(gpu, level, scenery.colour, scenery.alpha / 3, "none");

  for (const [look, list] of pieces) {
    if (look === scenery) continue;
    const alpha = isSeeThrough ? Math.min(look.alpha, SEE_THROUGH) : look.alpha;
    gl.depthMask(alpha === 1);
    // The other recording may differ by a hair, so it shows through this one.
    gl.depthFunc(look === LOOKS.other ? gl.ALWAYS : gl.LEQUAL);
    paint(gpu, batchesOf(list, camera), look.colour, alpha, look.pattern);
  }

  gl.depthFunc(gl.LEQUAL);
  gl.depthMask(true);
  paint(gpu, level, scenery.colour, 0, "none");
  paint(gpu, level, scenery.colour, scenery.alpha, "none");
}
