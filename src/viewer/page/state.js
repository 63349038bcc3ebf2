// All that the page knows. The universe itself is on the server, and so outlasts a reload.

import { Camera } from "./camera.js";
import { toJson, toRect } from "./numbers.js";

/** @import {Point} from "./camera.js" */
/** @import {Cell, Rect, RectText} from "./numbers.js" */

/**
 * What the server last said.
 * @typedef {object} Status
 * @property {number} edition
 * @property {number} snapshot It changes whenever the cells may have.
 * @property {number} pattern It changes when another is opened.
 * @property {string} generation
 * @property {string} population
 * @property {?string} target The end of the step that is under way.
 * @property {string} rule
 * @property {?RectText} grid
 * @property {number} edit It changes when the cells are edited, or edits are taken back.
 * @property {number} setAside How many unsaved states only Undo would bring back.
 * @property {?string} name
 * @property {?string} author
 * @property {string[]} comments
 * @property {boolean} hasHistory
 * @property {boolean} isPlaying
 * @property {boolean} isEdited
 * @property {boolean} canGoBack
 * @property {boolean} canUndo
 * @property {boolean} canRedo
 * @property {?[number, string]} failure The edition in which a run last failed, and why.
 * @property {{first: string, least: string, most: string, points: [number, number][]}} chart
 */

/** @typedef {"pan" | "draw" | "erase" | "select"} Tool */
/** @typedef {{image: ImageBitmap, corner: Cell, scale: number}} Frame */
/** @typedef {{period: string, dx: string, dy: string, since: string}} Motion */
/** @typedef {{name: string, motion: Motion, travel: Cell}} Ship */
/** @typedef {{text: string, frame: Rect, cells: ?[number, number][]}} Clip */

export const camera = new Camera();

export const state = {
  status: /** @type {?Status} */ (null),
  isLost: false,
  theme: matchMedia("(prefers-color-scheme: light)").matches ? "light" : "dark",
  tool: /** @type {Tool} */ ("pan"),
  /** An index in the list of speeds. */
  speed: 5,
  frame: /** @type {?Frame} */ (null),
  /** The nearest live cell, while none is in view. */
  nearest: /** @type {?Cell} */ (null),
  /** Where the mouse is. Without it, keys act on the middle of the screen. */
  mouse: /** @type {?Point} */ (null),
  usesKeys: false,
  /** What the object under the pointer is. */
  label: "",
  selection: /** @type {?Rect} */ (null),
  /** The first corner of a selection that is being made. */
  anchor: /** @type {?Cell} */ (null),
  /** The pattern that is about to be put down. */
  clip: /** @type {?Clip} */ (null),
  /** Whether the camera keeps the core of the pattern in view. */
  isFitting: false,
  /** What the camera follows. */
  ship: /** @type {?Ship} */ (null),
};

export const pointer = () => (state.usesKeys ? null : state.mouse) ?? camera.middle;

export const cellAtPointer = () => camera.cellAt(pointer());

/**
 * Where a clip would be put down.
 * @param {Clip} clip
 * @param {Cell} [middle]
 * @returns {Rect}
 */
export function placeOf({ frame }, { x, y } = cellAtPointer()) {
  return { ...frame, x: x - frame.width / 2n, y: y - frame.height / 2n };
}

/** @type {(() => void)[]} */
const views = [];
let isDue = false;

/** @param {() => void} view It is called before the next paint after each change. */
export const onChange = (view) => void views.push(view);

export function changed() {
  if (isDue) return;
  isDue = true;
  requestAnimationFrame(() => {
    isDue = false;
    views.forEach((view) => view());
  });
}

/** @param {Partial<typeof state>} changes */
export function update(changes) {
  Object.assign(state, changes);
  changed();
}

/** Keeps the view for a reload. A browser may forbid that, which costs only the view. */
export function saveView() {
  const { theme, tool, speed, selection, status } = state;
  const view = { x: camera.x, y: camera.y, zoom: camera.zoom, pattern: status?.pattern };
  try {
    sessionStorage.setItem(location.pathname, toJson({ ...view, theme, tool, speed, selection }));
  } catch {
    // See above.
  }
}

/** @returns {boolean} whether a view of the present pattern had been kept */
export function restoreView() {
  try {
    const { x, y, zoom, pattern, selection, ...rest } = JSON.parse(
      sessionStorage.getItem(location.pathname) ?? "",
    );
    update(rest);
    if (pattern !== state.status?.pattern) return false;
    Object.assign(camera, { x: BigInt(x), y: BigInt(y), zoom });
    update({ selection: selection && toRect(selection) });
    return true;
  } catch {
    return false;
  }
}
