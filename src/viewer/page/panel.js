// The figures beside the board, and the cards over it.

import { drawChart } from "./chart.js";
import { byId, show } from "./dom.js";
import { abs, brief, grouped, log2, power } from "./numbers.js";
import { camera, cellAtPointer, pointer, state } from "./state.js";

/** @import {Cell} from "./numbers.js" */
/** @import {Status} from "./state.js" */

export function drawPanel() {
  const { status, selection, nearest } = state;
  byId("lost").hidden = !state.isLost;
  if (status) showStatus(status);
  show("scale", scale());
  const { x, y } = cellAtPointer();
  show("pointer", `x ${grouped(x)}\ny ${grouped(y)}`);
  byId("selection-title").hidden = !selection;
  show("selection", selection ? `${grouped(selection.width)} × ${grouped(selection.height)}` : "");
  show("task", task());
  showLabel();
  byId("hint").hidden = !nearest;
  if (nearest) showHint(nearest);
}

/** @param {Status} status */
function showStatus(status) {
  const name = status.name ?? "Untitled";
  document.title = `${status.isEdited ? "• " : ""}${name} – lifeplane`;
  show("name", name);
  byId("edited").hidden = !status.isEdited;
  show("generation", grouped(status.generation));
  const { target } = status;
  show("target", target ? `On the way to ${brief(target)}. Space stops.` : "");
  show("population", grouped(status.population));
  show("rule", status.rule);
  const comments = [status.author ?? [], status.comments].flat().join("\n");
  show("comments", comments);
  byId("about").hidden = !comments;
  byId("legend").hidden = !status.hasHistory;
  byId("blank").hidden = status.population !== "0" || state.tool === "draw" || !!state.clip;
  drawChart(status);
}

function scale() {
  if (camera.scale === 0) return `A cell is ${Number(camera.cellSize.toFixed(1))} px wide`;
  const cells = camera.scale <= 20 ? grouped(1n << BigInt(camera.scale)) : power(2, camera.scale);
  return `A dot is ${cells} cells wide`;
}

/** What the user is in the middle of. */
function task() {
  if (state.clip)
    return "Click or press Enter to put it down. T turns it, X and Y flip it, Esc cancels.";
  if (state.anchor && state.usesKeys) return "Move to the opposite corner, and press Enter.";
  return state.ship ? `Following the ${state.ship.name}. Esc stops.` : "";
}

function showLabel() {
  show("label", state.clip ? "" : state.label);
  const [label, { x, y }] = [byId("label"), pointer()];
  label.style.left = `${Math.max(0, Math.min(x + 16, camera.width - label.offsetWidth))}px`;
  label.style.top = `${Math.min(y + 20, camera.height - label.offsetHeight)}px`;
}

/** @param {Cell} cell */
function showHint(cell) {
  const middle = camera.cellAt(camera.middle);
  const [dx, dy] = [cell.x - middle.x, cell.y - middle.y];
  const dropped = BigInt(Math.max(0, Math.ceil(log2(abs(dx) + abs(dy) + 1n)) - 40));
  const [across, down] = [Number(dx >> dropped), Number(dy >> dropped)];
  const distance = BigInt(Math.round(Math.hypot(across, down))) << dropped;
  byId("hint-arrow").style.rotate = `${Math.atan2(down, across)}rad`;
  show("hint-text", `Live cells lie ${brief(distance)} cells this way. Go there (C)`);
}
