// A mouse or fingers on the canvas. One drags to orbit, and two to pan and zoom.

/**
 * @typedef {object} Gestures
 * @property {(change: (camera: Camera) => Camera) => void} move
 * @property {(x: number, y: number) => void} click
 * @property {() => void} doubleClick
 */

/** In CSS pixels. A finger wobbles. */
const MOST_FOR_A_CLICK = 6;

/**
 * @param {HTMLCanvasElement} canvas
 * @param {Vector} sky
 * @param {Gestures} gestures
 */
function followPointers(canvas, sky, { move, click, doubleClick }) {
  /** @type {Map<number, {x: number, y: number}>} */
  const pressed = new Map();
  let travelled = 0;
  const spread = () => {
    const [one, other] = [...pressed.values()];
    return Math.hypot(one.x - other.x, one.y - other.y) || 1;
  };

  canvas.addEventListener("pointerdown", (event) => {
    travelled = pressed.size ? Infinity : 0;
    pressed.set(event.pointerId, { x: event.clientX, y: event.clientY });
  });
  addEventListener("pointermove", (event) => {
    const last = pressed.get(event.pointerId);
    if (!last) return;
    const [across, down] = [event.clientX - last.x, event.clientY - last.y].map((step) => step / canvas.clientHeight);
    travelled += Math.hypot(across, down) * canvas.clientHeight;
    const before = pressed.size > 1 ? spread() : 1;
    pressed.set(event.pointerId, { x: event.clientX, y: event.clientY });
    if (travelled <= MOST_FOR_A_CLICK) return;
    if (pressed.size > 1) move((camera) => zoomed(panned(camera, across / 2, down / 2), before / spread()));
    else if (event.buttons > 1 || event.shiftKey) move((camera) => panned(camera, across, down));
    else move((camera) => orbited(camera, sky, across * 4, down * 4));
  });
  addEventListener("pointerup", (event) => {
    const { left, top } = canvas.getBoundingClientRect();
    if (pressed.delete(event.pointerId) && travelled <= MOST_FOR_A_CLICK && event.button === 0) click(event.clientX - left, event.clientY - top);
  });
  addEventListener("pointercancel", (event) => pressed.delete(event.pointerId));
  canvas.addEventListener("dblclick", doubleClick);
  canvas.addEventListener("contextmenu", (event) => event.preventDefault());
  canvas.addEventListener(
    "wheel",
    (event) => {
      event.preventDefault();
      const pixels = event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 30);
      const factor = Math.exp(Math.max(-300, Math.min(300, pixels)) / 600);
      const [across, down] = [event.offsetX - canvas.clientWidth / 2, event.offsetY - canvas.clientHeight / 2];
      // What is under the pointer stays there.
      const share = (factor - 1) / canvas.clientHeight;
      move((camera) => zoomed(panned(camera, across * share, down * share), factor));
    },
    { passive: false },
  );
}
