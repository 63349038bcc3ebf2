// The mouse, the wheel and fingers.

import { canvas } from "./board.js";
import { beginStroke, move, putDown } from "./editing.js";
import { distance, goToNearest, panNow, zoom, zoomNow } from "./navigation.js";
import { attempt } from "./notices.js";
import { contains, spanning } from "./numbers.js";
import { order } from "./server.js";
import { camera, state, update } from "./state.js";

/** @import {Point} from "./camera.js" */
/** @import {Rect} from "./numbers.js" */
/** @typedef {{move: (from: Point, to: Point) => unknown, end?: () => unknown}} Drag */

/** A click may wander by so many pixels. */
const SLACK = 3;

/** @type {Map<number, Point>} where each pointer that is down was last */
const down = new Map();

/** @type {?Drag} */
let drag = null;

/** @type {Drag} */
const panning = { move: (from, to) => panNow(from.x - to.x, from.y - to.y) };

/** @param {MouseEvent} event */
function pointOf(event) {
  const { left, top } = canvas.getBoundingClientRect();
  return { x: event.clientX - left, y: event.clientY - top };
}

/**
 * @param {Point} start
 * @returns {Drag}
 */
function drawing(start) {
  let last = camera.cellAt(start);
  const begun = beginStroke(last);
  void attempt(() => begun);
  return {
    move(_, point) {
      const [from, to] = [last, camera.cellAt(point)];
      last = to;
      return from.x === to.x && from.y === to.y ? null : order("sweep", { ...from, to });
    },
  };
}

/**
 * @param {Point} start
 * @returns {Drag}
 */
function selecting(start) {
  const corner = camera.cellAt(start);
  update({ selection: null, anchor: null });
  return {
    move(_, point) {
      if (!state.selection && distance(start, point) <= SLACK) return;
      update({ selection: spanning(corner, camera.cellAt(point)) });
    },
  };
}

/**
 * @param {Point} start
 * @param {Rect} from
 * @returns {Drag}
 */
function moving(start, from) {
  const grip = camera.cellAt(start);
  let to = from;
  return {
    move(_, point) {
      const { x, y } = camera.cellAt(point);
      to = { ...from, x: from.x + x - grip.x, y: from.y + y - grip.y };
      update({ selection: to });
    },
    end: () => (to.x === from.x && to.y === from.y ? null : move(from, to, "none")),
  };
}

/**
 * @param {PointerEvent} event
 * @param {Point} point
 * @returns {Drag}
 */
function dragFor(event, point) {
  const { clip, tool, selection } = state;
  if (event.button !== 0) return panning;
  if (clip) return { move: () => {}, end: () => putDown(event.shiftKey) };
  if (tool === "pan") return panning;
  if (tool !== "select") return drawing(point);
  return selection && contains(selection, camera.cellAt(point))
    ? moving(point, selection)
    : selecting(point);
}

/**
 * One of two fingers has moved.
 * @param {Point} from
 * @param {Point} to
 * @param {Point} other
 */
function pinch(from, to, other) {
  camera.pan((from.x - to.x) / 2, (from.y - to.y) / 2);
  const growth = Math.max(1, distance(to, other)) / Math.max(1, distance(from, other));
  zoomNow(-Math.log2(growth), { x: (to.x + other.x) / 2, y: (to.y + other.y) / 2 });
}

/** @param {PointerEvent} event */
function press(event) {
  const point = pointOf(event);
  canvas.setPointerCapture(event.pointerId);
  down.set(event.pointerId, point);
  update({ mouse: point, usesKeys: false });
  drag = null;
  if (down.size === 1) drag = dragFor(event, point);
}

/** @param {PointerEvent} event */
function travel(event) {
  const [from, to] = [down.get(event.pointerId), pointOf(event)];
  update({ mouse: to, usesKeys: false });
  if (!from) return null;
  down.set(event.pointerId, to);
  const other = [...down].find(([id]) => id !== event.pointerId)?.[1];
  return other ? pinch(from, to, other) : drag?.move(from, to);
}

/** @param {PointerEvent} event */
function release(event) {
  const ended = drag;
  drag = null;
  down.delete(event.pointerId);
  return event.type === "pointerup" ? ended?.end?.() : null;
}

/** @param {WheelEvent} event */
function scroll(event) {
  event.preventDefault();
  const pixels = event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 33);
  // A pinch on a touchpad comes as a fine wheel with Ctrl.
  zoom(Math.max(-1, Math.min(1, pixels / (event.ctrlKey ? 60 : 200))), pointOf(event));
}

export function listenToPointers() {
  canvas.addEventListener("pointerdown", (event) => attempt(() => press(event)));
  canvas.addEventListener("pointermove", (event) => attempt(() => travel(event)));
  canvas.addEventListener("pointerup", (event) => attempt(() => release(event)));
  canvas.addEventListener("pointercancel", release);
  canvas.addEventListener(
    "pointerleave",
    (event) => event.pointerType === "mouse" && update({ mouse: null }),
  );
  canvas.addEventListener("wheel", scroll, { passive: false });
  canvas.addEventListener(
    "dblclick",
    () => state.tool === "pan" && attempt(() => goToNearest(true)),
  );
  canvas.addEventListener("contextmenu", (event) => event.preventDefault());
}
