// Asking what things are.

import { byId, show } from "./dom.js";
import { nearestTo } from "./navigation.js";
import { pause, tell, tracking } from "./notices.js";
import { grouped, toJson } from "./numbers.js";
import { ask, inTurn } from "./server.js";
import { camera, cellAtPointer, pointer, state, update } from "./state.js";

/** @import {Motion} from "./state.js" */
/** @typedef {{lines: string[], generation: string, ship: ?Motion}} Answer */

/** So many milliseconds pass between two looks under the pointer. */
const LABEL_PAUSE = 80;

let isIdentifying = false;

/** Names the object under the pointer, where cells are large enough to point at. */
export const refreshLabel = tracking(
  () => (camera.scale === 0 && (state.mouse || state.usesKeys) ? cellAtPointer() : null),
  (cell) => toJson(cell && [cell, state.status?.snapshot]),
  async (cell) => {
    const object = cell && (await ask("object", cell));
    update({ label: object ? `${object.name}: ${object.kind}` : "" });
    await pause(LABEL_PAUSE);
  },
);

/** @returns {Promise<Answer>} that for the selection, or else for the whole pattern */
async function answer() {
  const { selection } = state;
  isIdentifying = true;
  try {
    // It must come after any edits, but need not hold up later ones.
    await inTurn(async () => {});
    return await ask("identify", { selection });
  } finally {
    isIdentifying = false;
  }
}

export async function identify() {
  if (isIdentifying) return;
  const subject = state.selection ? "The selection" : "The pattern";
  const section = byId("answer");
  show("answer-title", subject);
  show("answer-text", "Looking…");
  section.hidden = false;
  try {
    const { lines, generation } = await answer();
    section.hidden = false;
    show(
      "answer-title",
      generation === "0" ? subject : `${subject}, counting from ${grouped(generation)}`,
    );
    show("answer-text", lines.join("\n"));
  } catch (error) {
    section.hidden = true;
    throw error;
  }
}

/** Follows the selection, or the nearest ship if single cells show, or the whole pattern. */
export async function follow() {
  if (state.ship || isIdentifying) return update({ ship: null });
  const cell = state.selection || camera.scale > 0 ? null : await nearestTo(pointer());
  const object = cell && (await ask("object", cell));
  const motion = object?.ship ?? (await answer()).ship;
  if (!motion) return tell("no ship is known there: point at one, or select the whole of it", true);
  if (cell && object?.ship) camera.place(cell);
  const name = object?.ship ? object.name : state.selection ? "selection" : "pattern";
  update({ ship: { name, motion, travel: { x: 0n, y: 0n } }, selection: null, isFitting: false });
}
