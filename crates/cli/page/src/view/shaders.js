// The one program that draws every shape in 3D. Positions are relative to the eye.

/** @import { Pattern } from "#page/styles.js" */

/** The values of the uniform `pattern`. @type {Record<Pattern | "grid", number>} */
export const PATTERN_CODES = { none: 0, stripes: 1, dots: 2, bars: 3, crosses: 4, grid: 5 };

export const VERTEX_SHADER = `#version 300 es
layout(location = 0) in vec3 corner;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec3 position;
layout(location = 3) in vec4 rotation;
layout(location = 4) in vec4 halfSidesAndRadius;
uniform mat4 projection;
out vec3 fromEye, worldNormal;
out vec4 onPlane;
invariant gl_Position;

vec3 rotate(vec3 v) {
  return v + 2.0 * cross(rotation.xyz, cross(rotation.xyz, v) + rotation.w * v);
}

void main() {
  vec3 local = corner * halfSidesAndRadius.xyz + normal * halfSidesAndRadius.w;
  fromEye = position + rotate(local);
  worldNormal = rotate(normal);
  onPlane = vec4(local.xz, corner.xz);
  gl_Position = projection * vec4(fromEye, 1.0);
}`;

export const FRAGMENT_SHADER = `#version 300 es
precision highp float;
in vec3 fromEye, worldNormal;
in vec4 onPlane;
uniform vec4 colour;
uniform int pattern;
uniform vec3 light;
uniform float gridSpacing, pixelRatio;
out vec4 pixel;

float gridLines(float spacing) {
  vec2 cell = onPlane.xy / spacing, cellsPerPixel = fwidth(cell) * pixelRatio;
  vec2 line = 1.0 - min(abs(fract(cell - 0.5) - 0.5) / cellsPerPixel, 1.0);
  return max(line.x, line.y) * (1.0 - smoothstep(0.03, 0.25, max(cellsPerPixel.x, cellsPerPixel.y)));
}

// Whether this pixel is on the pattern, which is fixed to the screen so that it shows at any size.
bool isInked() {
  vec2 at = gl_FragCoord.xy / pixelRatio;
  if (pattern == ${PATTERN_CODES.stripes}) return mod(at.x - at.y, 9.0) < 3.0;
  if (pattern == ${PATTERN_CODES.dots}) return length(mod(at, 6.0) - 3.0) < 1.4;
  if (pattern == ${PATTERN_CODES.bars}) return mod(at.x, 8.0) < 2.0;
  return pattern == ${PATTERN_CODES.crosses} && min(mod(at.x - at.y, 9.0), mod(at.x + at.y, 9.0)) < 1.0;
}

void main() {
  if (pattern == ${PATTERN_CODES.grid}) {
    float lines = max(0.4 * gridLines(gridSpacing), gridLines(10.0 * gridSpacing));
    pixel = vec4(colour.rgb, 1.0) * (colour.a + 0.4 * lines) * (1.0 - smoothstep(0.1, 1.0, length(onPlane.zw)));
    return;
  }
  vec3 toEye = normalize(-fromEye), face = cross(dFdx(fromEye), dFdy(fromEye));
  vec3 n = dot(worldNormal, worldNormal) > 0.01 ? normalize(worldNormal) : dot(face, face) > 0.0 ? normalize(face) : toEye;
  float rim = pow(1.0 - min(abs(dot(n, toEye)), 1.0), 2.5);
  float shine = pow(max(dot(n, normalize(light + toEye)), 0.0), 40.0);
  vec3 lit = colour.rgb * (0.42 + 0.12 * n.y + 0.55 * max(dot(n, light), 0.0) + 0.25 * rim) + 0.14 * shine;
  if (colour.a == 1.0) {
    pixel = vec4(isInked() ? lit * 0.68 : lit, 1.0);
  } else {
    float alpha = min(colour.a * (pattern == ${PATTERN_CODES.none} || isInked() ? 1.0 + rim : 0.3 + rim), 1.0);
    pixel = vec4(mix(lit, colour.rgb, 0.4), 1.0) * alpha;
  }
}`;
