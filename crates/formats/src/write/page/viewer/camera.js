// Vectors, and moving a camera. Each function returns a new camera.

/** @type {(part: (axis: number) => number) => Vector} */
const eachAxis = (part) => [part(0), part(1), part(2)];
/** @type {(a: Vector, b: Vector, times: number) => Vector} */
const plus = (a, b, times) => eachAxis((axis) => a[axis] + b[axis] * times);
/** @type {(a: Vector, b: Vector) => number} */
const dot = (a, b) => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
/** @type {(a: Vector, b: Vector) => Vector} */
const cross = (a, b) => [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]];
/** @type {(a: Vector, b: Vector) => number} */
const distance = (a, b) => Math.hypot(...plus(a, b, -1));
/** @type {(a: Vector) => Vector} */
const unit = (a) => plus([0, 0, 0], a, 1 / (Math.hypot(...a) || 1));
/** @type {(box: Box) => Vector} */
const centreOf = ([low, high]) => eachAxis((axis) => (low[axis] + high[axis]) / 2);

/**
 * @param {Vector} vector
 * @param {Vector} axis A unit vector.
 * @param {number} angle
 */
function turned(vector, axis, angle) {
  const along = plus([0, 0, 0], axis, dot(vector, axis));
  return plus(plus(along, plus(vector, along, -1), Math.cos(angle)), cross(axis, vector), Math.sin(angle));
}

/** @param {Camera} camera */
function axesOf(camera) {
  const forward = unit(plus(camera.target, camera.eye, -1));
  const across = cross(forward, camera.up);
  const right = unit(Math.hypot(...across) > 1e-9 ? across : cross(forward, [0.6, 0.8, 0.1]));
  return { right, up: cross(right, forward), forward };
}

/**
 * How much of the scene the picture spans from top to bottom, at the target.
 * @param {Camera} camera
 */
function heightOf(camera) {
  return camera.height || 2 * distance(camera.eye, camera.target) * Math.tan((camera.degrees * Math.PI) / 360);
}

/**
 * @param {Camera} camera
 * @param {Box} box
 * @param {number} aspect
 * @returns {Camera}
 */
function framing(camera, box, aspect) {
  const size = (distance(...box) || 1) / Math.min(aspect, 1);
  const away = size / 2 / Math.sin((camera.degrees * Math.PI) / 360);
  const target = centreOf(box);
  return { ...camera, target, eye: plus(target, axesOf(camera).forward, -away), height: camera.height && size };
}

/**
 * @param {Camera} camera
 * @param {Vector} sky
 * @param {number} across In radians.
 * @param {number} down
 * @returns {Camera}
 */
function orbited(camera, sky, across, down) {
  const { right, up, forward } = axesOf(camera);
  // It stops straight above and below, so that the scene never hangs upside down.
  const pitch = Math.asin(Math.min(1, Math.max(-1, -dot(forward, sky))));
  const tilt = Math.min(Math.PI / 2, Math.max(-Math.PI / 2, pitch + down)) - pitch;
  const moved = (/** @type {Vector} */ vector) => turned(turned(vector, right, -tilt), sky, -across);
  return { ...camera, eye: plus(camera.target, moved(plus(camera.eye, camera.target, -1)), 1), up: moved(up) };
}

/**
 * @param {Camera} camera
 * @param {number} across As a share of the picture's height.
 * @param {number} down
 * @returns {Camera}
 */
function panned(camera, across, down) {
  const { right, up } = axesOf(camera);
  const step = plus(plus([0, 0, 0], right, -across), up, down);
  return { ...camera, eye: plus(camera.eye, step, heightOf(camera)), target: plus(camera.target, step, heightOf(camera)) };
}

/**
 * @param {Camera} camera
 * @param {number} factor Below 1 it comes closer.
 * @returns {Camera}
 */
function zoomed(camera, factor) {
  if (camera.height) return { ...camera, height: camera.height * factor };
  return { ...camera, eye: plus(camera.target, plus(camera.eye, camera.target, -1), factor) };
}

/**
 * Takes a point, measured from the eye, to clip space.
 * @param {Camera} camera
 * @param {Box} scene
 * @param {number} aspect
 */
function clipMatrix(camera, scene, aspect) {
  const { right, up, forward } = axesOf(camera);
  const [middle, radius] = [dot(plus(centreOf(scene), camera.eye, -1), forward), distance(...scene) * 0.6 + 1e-9];
  const far = Math.max(middle + radius, radius);
  const near = camera.height ? middle - radius : Math.max(middle - radius, Math.min(distance(camera.eye, camera.target), radius) / 100);
  const scale = camera.height ? 2 / camera.height : 1 / Math.tan((camera.degrees * Math.PI) / 360);
  const [depth, offset] = camera.height
    ? [2 / (far - near), -(far + near) / (far - near)]
    : [(far + near) / (far - near), (-2 * far * near) / (far - near)];
  const column = (/** @type {number} */ axis) => [
    (right[axis] * scale) / aspect,
    up[axis] * scale,
    forward[axis] * depth,
    camera.height ? 0 : forward[axis],
  ];
  return [...column(0), ...column(1), ...column(2), 0, 0, offset, camera.height ? 1 : 0];
}
