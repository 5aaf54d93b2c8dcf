// One program draws the picture and the picks, so the two can't disagree.

/** The bits of a node's state, which are the alpha of its texel. The other parts are its colour. */
const STATE = { shown: 1, selected: 2, coloured: 4, faded: 8 };
const PASS = { solid: 0, seeThrough: 1, pick: 2, overlay: 3, covered: 4 };
const STATE_WIDTH = 1024;

const VERTEX_SHADER = `#version 300 es
layout(location = 0) in vec3 position;
layout(location = 1) in vec4 normal;
layout(location = 2) in vec4 colour;
layout(location = 3) in vec2 uv;
layout(location = 4) in uint node;
layout(location = 5) in vec4 row0;
layout(location = 6) in vec4 row1;
layout(location = 7) in vec4 row2;
layout(location = 8) in float firstNode;
uniform mat4 clipFromEye;
uniform vec3 eye;
uniform highp usampler2D states;
uniform highp int pass;
uniform bool isBlended;
uniform float pointSize;
out vec3 fromEye;
out vec3 smoothNormal;
out vec4 paint;
out vec2 place;
flat out uint number;
flat out uint state;
flat out float handedness;

void main() {
  mat3x4 rows = mat3x4(row0, row1, row2);
  number = node + uint(firstNode);
  uvec4 texel = texelFetch(states, ivec2(number % ${STATE_WIDTH}u, number / ${STATE_WIDTH}u), 0);
  state = pass == ${PASS.overlay} ? ${STATE.shown}u : texel.a;
  fromEye = vec4(position, 1.0) * rows - eye;
  smoothNormal = vec4(normal.xyz, 0.0) * rows;
  handedness = sign(determinant(mat3(rows)));
  paint = (state & ${STATE.coloured}u) != 0u ? vec4(vec3(texel.rgb) / 255.0, colour.a) : colour;
  // Images start at the top, and texture coordinates at the bottom.
  place = vec2(uv.x, 1.0 - uv.y);
  gl_PointSize = pointSize;
  gl_Position = clipFromEye * vec4(fromEye, 1.0);
  // Of two faces in one plane, that of the smaller mesh shows.
  gl_Position.z -= (pass == ${PASS.overlay} ? 2e-5 : normal.w * 8e-6) * gl_Position.w;

  bool isFaded = (state & ${STATE.faded}u) != 0u;
  bool takesPart = pass == ${PASS.pick} ? !isFaded : pass == ${PASS.overlay} || (pass == ${PASS.seeThrough}) == (isBlended || isFaded);
  if (pass == ${PASS.covered}) takesPart = (state & ${STATE.selected}u) != 0u;
  if ((state & ${STATE.shown}u) == 0u || !takesPart) gl_Position = vec4(2.0, 2.0, 2.0, 1.0);
}`;

const FRAGMENT_SHADER = `#version 300 es
precision highp float;
precision highp int;
uniform int pass;
uniform vec3 eye;
uniform vec3 sky;
uniform vec3 sun;
uniform vec4 planes[6];
uniform int planeCount;
uniform sampler2D image;
uniform bool isLit;
uniform bool isCutOut;
uniform bool isOneSided;
in vec3 fromEye;
in vec3 smoothNormal;
in vec4 paint;
in vec2 place;
flat in uint number;
flat in uint state;
flat in float handedness;
out vec4 result;

void main() {
  vec3 flatNormal = normalize(cross(dFdx(fromEye), dFdy(fromEye)));
  vec4 texel = texture(image, place);
  bool isBack = isLit && gl_FrontFacing != (handedness > 0.0);
  for (int index = 0; index < planeCount; index++) {
    if (dot(planes[index], vec4(fromEye + eye, 1.0)) < 0.0) discard;
  }
  if ((isCutOut && texel.a < (pass == ${PASS.seeThrough} ? 0.04 : 0.5)) || (isOneSided && isBack && planeCount == 0)) discard;
  if (pass == ${PASS.pick}) {
    result = vec4((uvec4(number + 1u) >> uvec4(0u, 8u, 16u, 24u)) & 255u) / 255.0;
    return;
  }

  vec3 colour = (state & ${STATE.coloured}u) != 0u ? paint.rgb : paint.rgb * texel.rgb;
  if ((state & ${STATE.selected}u) != 0u) colour = mix(colour, vec3(1.0, 0.62, 0.17), 0.55);
  vec3 normal = dot(smoothNormal, smoothNormal) > 1e-20 ? normalize(smoothNormal) : flatNormal;
  normal = faceforward(normal, -flatNormal, normal);
  float light = 0.56 + 0.14 * dot(normal, sky) + 0.38 * max(dot(normal, sun), 0.0);
  // Through a section one sees the backs of a solid's faces. In one colour, they look like its fill.
  if (isBack && planeCount > 0 && pass == ${PASS.solid}) light = 0.4;
  float opacity = (state & ${STATE.faded}u) != 0u ? 0.05 : pass == ${PASS.solid} ? 1.0 : max(paint.a * texel.a, 0.1);
  result = vec4(isLit ? colour * light : colour, pass == ${PASS.covered} ? 0.2 : opacity);
}`;
