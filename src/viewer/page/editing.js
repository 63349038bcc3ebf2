// Changing the cells. Every change can be undone.

import { prompt } from "./dialogs.js";
import { openText } from "./files.js";
import { fit } from "./navigation.js";
import { tell } from "./notices.js";
import { spanning, toRect } from "./numbers.js";
import { ask, download, inTurn, order } from "./server.js";
import { camera, cellAtPointer, placeOf, state, update } from "./state.js";

/** @import {Cell, Rect} from "./numbers.js" */
/** @typedef {"none" | "right" | "left" | "across" | "down"} Symmetry */

/** @param {Cell} cell */
export function beginStroke(cell) {
  if (camera.scale > 0) throw new Error("zoom in to draw: Z goes to single cells");
  return order(state.tool === "erase" ? "erase" : "toggle", cell);
}

/** Does what a click would, at the middle of the screen. */
export async function useToolByKey() {
  if (state.clip) return putDown();
  update({ usesKeys: true });
  const cell = cellAtPointer();
  if (state.tool === "pan") return tell("choose a tool first: D draws, E erases and S selects");
  if (state.tool !== "select") return beginStroke(cell);
  update({ anchor: state.anchor ? null : cell });
}

/** Stretches a selection that is being made to the pointer. */
export function stretchSelection() {
  if (state.anchor) state.selection = spanning(state.anchor, cellAtPointer());
}

export async function selectAll() {
  const bounds = await inTurn(() => ask("bounds"));
  update({ selection: bounds && toRect(bounds), anchor: null });
}

/** @returns {Rect} */
function selection() {
  if (!state.selection) throw new Error("select something first, with the Select tool (S)");
  update({ anchor: null });
  return state.selection;
}

export const clear = () => order("clear", selection());

/** @param {boolean} isCut */
export async function copy(isCut) {
  const rect = selection();
  const text = inTurn(() => download("copy", rect)).then(({ body }) =>
    body.slice(0, body.size, "text/plain"),
  );
  // Some browsers take only a promise that is made while the key is still down.
  const written = navigator.clipboard.write([new ClipboardItem({ "text/plain": text })]).then(
    () => true,
    () => false,
  );
  await text;
  if (!(await written))
    throw new Error("the browser kept the clipboard from this page; allow it, or use Save");
  if (isCut) await order("clear", rect);
  tell(`${isCut ? "cut" : "copied"} as RLE`);
}

export async function pasteFromClipboard() {
  const text = await navigator.clipboard.readText().catch(() => {
    throw new Error("the browser kept the clipboard from this page; press Ctrl+V instead");
  });
  await paste(text);
}

/**
 * Takes a pattern in hand. On a board that has not been used, it is opened with its rule.
 * @param {string} text
 */
export async function paste(text) {
  const headers = text.match(/^\W*x\s*=/gm)?.length ?? 0;
  // Without a header, the words round the cells would be read as more of them.
  const isProse = headers === 0 && !/^\s*[#![]/.test(text);
  const cells = (isProse && text.match(/(?<!\S)[\dbo$][\dbo$\r\n]*!/)?.[0]) || text;
  const { population, isEdited, grid, hasHistory } = state.status ?? {};
  await (population === "0" && !isEdited && !grid && !hasHistory ? openText(cells) : hold(cells));
  if (headers > 1) tell(`this is the first of the ${headers} patterns that were pasted`);
}

/** @param {string} text */
export async function hold(text) {
  const rule = await makeClip(text, "none");
  if (state.clip) camera.zoom = Math.max(camera.zoom, camera.zoomFor(state.clip.frame));
  const own = state.status?.rule.split(":")[0];
  if (rule.split(":")[0] !== own)
    tell(`this pattern is for ${rule}, and the board has ${own}`, true);
}

/**
 * @param {string} text
 * @param {Symmetry} symmetry
 * @returns {Promise<string>} the pattern's own rule
 */
async function makeClip(text, symmetry) {
  const reply = await ask("clip", { text, symmetry });
  update({ clip: { text: reply.text, frame: toRect(reply.frame), cells: reply.cells } });
  return reply.rule;
}

/** @param {boolean} [keepsHolding] */
export async function putDown(keepsHolding = false) {
  const middle = cellAtPointer();
  // A turn may still be under way.
  await inTurn(async () => {
    const { clip } = state;
    if (!clip) return;
    const { x, y } = placeOf(clip, middle);
    await ask("do", { action: "paste", text: clip.text, x, y });
    if (!keepsHolding) update({ clip: null });
  });
}

/**
 * Turns the pattern in hand, or else the selection about its middle.
 * @param {Symmetry} symmetry
 */
export async function turn(symmetry) {
  if (state.clip)
    return void (await inTurn(async () => state.clip && makeClip(state.clip.text, symmetry)));
  const rect = selection();
  const { x, y, width, height } = rect;
  const shift = (width - height) / 2n;
  const turned = { x: x + shift, y: y - shift, width: height, height: width };
  await move(rect, symmetry === "left" || symmetry === "right" ? turned : rect, symmetry);
}

/**
 * @param {Rect} from
 * @param {Rect} to
 * @param {Symmetry} symmetry
 */
export async function move(from, to, symmetry) {
  update({ selection: to });
  await order("move", { ...from, to, symmetry }).catch((error) => {
    update({ selection: from });
    throw error;
  });
}

/** @param {"undo" | "redo"} action */
export async function undo(action) {
  const before = state.status?.pattern;
  await order(action);
  if ((await ask("watch", { edition: 0 })).pattern !== before) await fit(false);
}

export function changeRule() {
  const question = {
    title: "Change the rule",
    fields: [{ label: "Rule", value: state.status?.rule ?? "" }],
    advice: "Such as Life, HighLife, B36/S23, B3/S2-i34q, or B3/S23:T100,100 for a torus.",
    verb: "Change",
  };
  prompt(question, async (rule) => {
    await order("rule", { rule });
    if (/history/i.test(rule) && !state.status?.hasHistory) await toggleHistory();
    if (rule.includes(":")) await fit(false);
  });
}

export async function toggleHistory() {
  const isRecorded = !state.status?.hasHistory;
  await order("history", { isRecorded });
  tell(
    isRecorded
      ? "cells now leave a trail, and long jumps are slow"
      : "any trail, marks and walls are gone; Undo brings them back",
  );
}
