// Fingers, mouse and keys on the map: tap, drag, pan, pinch and zoom.

import { between, distance } from "../../map/geometry.js";
import { store, update } from "../store.js";
import { carry, centrePixel } from "./framing.js";

/** @import { Point } from "../types" */

const TAP_SLOP_PX = 7;
const KEY_PAN_PX = 30;
const KEY_ZOOM = 1.3;
const ZOOM_PER_WHEEL_PX = 1.0015;

/** @type {Record<string, Point>} */
const ARROWS = { ArrowLeft: [1, 0], ArrowRight: [-1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };

/**
 * @param {Element} map
 * @param {(pixel: Point) => void} onTap
 * @param {(pixel: Point) => ((pixel: Point) => void) | null} grab What dragging from a pixel does; null pans.
 */
export function watchGestures(map, onTap, grab) {
  /** @type {Map<number, Point>} */
  const fingers = new Map();
  /** @type {{start: Point, isTap: boolean, drag: ReturnType<typeof grab>} | null} */
  let gesture = null;

  /**
   * @param {MouseEvent} event
   * @returns {Point}
   */
  function pixelOf(event) {
    const box = map.getBoundingClientRect();
    return [event.clientX - box.left, event.clientY - box.top];
  }

  /** @param {PointerEvent} event */
  function press(event) {
    if (event.button) return;
    map.setPointerCapture(event.pointerId);
    fingers.set(event.pointerId, pixelOf(event));
    gesture = { start: pixelOf(event), isTap: fingers.size === 1, drag: null };
  }

  /** @param {PointerEvent} event */
  function move(event) {
    const [before, now] = [fingers.get(event.pointerId), pixelOf(event)];
    if (!before || !gesture) return;
    if (gesture.isTap && distance(gesture.start, now) < TAP_SLOP_PX) return;
    if (gesture.isTap) gesture = { ...gesture, isTap: false, drag: grab(gesture.start) };
    if (!store.isDragging) update({ isDragging: true });
    fingers.set(event.pointerId, now);
    const other = [...fingers].find(([id]) => id !== event.pointerId)?.[1];
    if (other)
      carry(
        between(before, other),
        between(now, other),
        distance(now, other) / (distance(before, other) || 1),
      );
    else if (gesture.drag) gesture.drag(now);
    else carry(before, now);
  }

  /** @param {PointerEvent} event */
  function release(event) {
    if (fingers.delete(event.pointerId) && gesture?.isTap && event.type === "pointerup") onTap(gesture.start);
    if (!fingers.size) update({ isDragging: false });
  }

  /** @param {WheelEvent} event */
  function wheel(event) {
    event.preventDefault();
    carry(pixelOf(event), pixelOf(event), ZOOM_PER_WHEEL_PX ** -event.deltaY);
  }

  /** @param {KeyboardEvent} event */
  function key(event) {
    const [centre, arrow] = [centrePixel(), ARROWS[event.key]];
    const stepPx = event.shiftKey ? 3 : KEY_PAN_PX;
    if (event.ctrlKey || event.metaKey) return;
    if (arrow) carry(centre, [centre[0] + stepPx * arrow[0], centre[1] + stepPx * arrow[1]]);
    else if (["+", "=", "-"].includes(event.key))
      carry(centre, centre, event.key === "-" ? 1 / KEY_ZOOM : KEY_ZOOM);
    else if (event.key === "Enter" && event.target === map) onTap(centre);
    else return;
    event.preventDefault();
  }

  Object.assign(map, {
    onpointerdown: press,
    onpointermove: move,
    onpointerup: release,
    onpointercancel: release,
    onwheel: wheel,
    onkeydown: key,
  });
}
