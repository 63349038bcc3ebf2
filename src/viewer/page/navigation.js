// Moving through space.

import { prompt } from "./dialogs.js";
import { attempt, pause, tell, tracking } from "./notices.js";
import { contains, toCell, toRect } from "./numbers.js";
import { ask, askNearest, inTurn } from "./server.js";
import { camera, changed, pointer, state, update } from "./state.js";

/** @import {Point} from "./camera.js" */
/** @import {Cell} from "./numbers.js" */

/** The zoom at which single cells are easy to see. */
const CELLS = -3;

/** Zooming in holds on to a live cell that is within so many pixels of the pointer. */
const REACH = 48;

/** A pattern that keeps being fitted is looked at so often, and given so many doublings to spare. */
const FITTING_PAUSE = 250;
const ROOM_TO_GROW = 0.5;

/** The share of what is left of a movement that is made in each paint. */
const EASING = matchMedia("(prefers-reduced-motion: reduce)").matches ? 1 : 0.3;

/** What is left of the movements that have been asked for. */
const left = { x: 0, y: 0, zoom: 0, about: { x: 0, y: 0 } };

/**
 * Far out, a pixel holds mostly empty space even where it is lit. So zooming in is about the live
 * cell nearest to where it began, and ends on that.
 * @type {?{point: Point, cell: ?Cell}}
 */
let aim = null;

/** Makes the next part of any smooth movement. */
export function glide() {
  const isEnding = Math.hypot(left.x, left.y, 100 * left.zoom) < 1;
  if (isEnding && !left.x && !left.y && !left.zoom) return;
  const share = isEnding ? 1 : EASING;
  camera.pan(left.x * share, left.y * share);
  if (left.zoom) zoomNow(left.zoom * share, left.about);
  Object.assign(left, {
    x: left.x * (1 - share),
    y: left.y * (1 - share),
    zoom: left.zoom * (1 - share),
  });
  changed();
}

/** Ends any smooth movement, and lets go of what zooming was about. */
function halt() {
  Object.assign(left, { x: 0, y: 0, zoom: 0 });
  aim = null;
  update({ isFitting: false });
}

/**
 * @param {number} dx
 * @param {number} dy
 */
export function panNow(dx, dy) {
  halt();
  camera.pan(dx, dy);
}

/**
 * Moves by an eighth of the screen, or else by one cell or dot.
 * @param {number} dx
 * @param {number} dy
 * @param {boolean} isFine
 */
export function nudge(dx, dy, isFine) {
  update({ usesKeys: true, isFitting: false });
  aim = null;
  if (isFine) {
    const [{ x, y }, scale] = [camera.cellAt(camera.middle), BigInt(camera.scale)];
    camera.place({ x: x + (BigInt(dx) << scale), y: y + (BigInt(dy) << scale) });
  } else {
    const stride = Math.min(camera.width, camera.height) / 8;
    Object.assign(left, { x: left.x + dx * stride, y: left.y + dy * stride });
  }
}

/**
 * @param {number} amount doublings outwards
 * @param {Point} point
 */
export function zoomNow(amount, point) {
  state.isFitting = false;
  if (amount < 0) {
    if (aim && distance(aim.point, point) > REACH / 4) aim = null;
    if (!aim && camera.zoom > -1) takeAim(point);
    if (aim?.cell) {
      const held = camera.pointOf(aim.cell);
      camera.zoomBy(amount, held);
      camera.place(aim.cell, held);
      return changed();
    }
  }
  camera.zoomBy(amount, point);
  changed();
}

/** @param {Point} point */
function takeAim(point) {
  const [own, zoom] = [{ point, cell: /** @type {?Cell} */ (null) }, camera.zoom];
  aim = own;
  return attempt(async () => {
    const cell = await askNearest(camera.cellAt(point));
    if (!cell || aim !== own) return;
    // The zoom has gone on meanwhile, and may have left the cell behind.
    const growth = 2 ** (zoom - camera.zoom);
    const gap = distance(camera.pointOf(cell), point);
    if (gap > REACH * growth) return;
    if (gap > 2 * REACH) camera.place(cell, point);
    own.cell = cell;
    changed();
  });
}

/**
 * Zooms smoothly. The further out, the faster, since it may be thousands of doublings to the cells.
 * @param {number} amount doublings outwards
 * @param {Point} [point]
 */
export function zoom(amount, point = camera.middle) {
  if (amount > 0) aim = null;
  left.zoom += amount * Math.max(1, (camera.zoom + left.zoom) / 12);
  left.about = point;
  changed();
}

/**
 * @param {Point} a
 * @param {Point} b
 */
export const distance = (a, b) => Math.hypot(a.x - b.x, a.y - b.y);

/** @param {boolean} isCore whether to leave out the ships that have flown off */
export async function fit(isCore) {
  const bounds = await inTurn(() => ask("bounds", { isCore }));
  halt();
  camera.fit(bounds ? toRect(bounds) : { x: 0n, y: 0n, width: 1n, height: 1n });
}

/** Moves back whenever the core of the pattern leaves the screen, while that is wanted. */
export const keepFitting = tracking(
  () => (state.isFitting ? state.status?.snapshot : null),
  String,
  async (snapshot) => {
    const found = snapshot && (await ask("bounds", { isCore: true }));
    if (!found || !state.isFitting) return;
    const bounds = toRect(found);
    const far = { x: bounds.x + bounds.width, y: bounds.y + bounds.height };
    if (!contains(camera.view, bounds) || !contains(camera.view, far)) {
      const before = camera.zoom;
      camera.fit(bounds);
      camera.zoom = Math.max(before, camera.zoom + ROOM_TO_GROW);
      changed();
    }
    await pause(FITTING_PAUSE);
  },
);

/** @param {Cell} cell */
function jump(cell) {
  halt();
  camera.place(cell);
}

/**
 * @param {Point} point
 * @returns {Promise<?Cell>}
 */
export const nearestTo = (point) => inTurn(() => askNearest(camera.cellAt(point)));

/** @param {boolean} isClose whether to zoom in on them, and start from the pointer */
export async function goToNearest(isClose) {
  const cell = await nearestTo(isClose ? pointer() : camera.middle);
  if (!cell) return tell("no cell is alive");
  if (isClose) camera.zoom = Math.min(camera.zoom, CELLS);
  jump(cell);
}

export function goToPlace() {
  const { x, y } = camera.cellAt(camera.middle);
  const question = {
    title: "Go to a place",
    fields: [
      { label: "x, rightwards", value: String(x) },
      { label: "y, downwards", value: String(y) },
    ],
    advice: "Whole numbers, such as -250, 1e18 or 2^100.",
    verb: "Go",
  };
  prompt(question, async (x, y) => {
    jump(toCell(await ask("place", { x, y })));
    update({ ship: null, usesKeys: true });
  });
}
