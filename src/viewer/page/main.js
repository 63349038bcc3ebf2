// Starting the page, and keeping up with the server.

import { canvas, drawBoard } from "./board.js";
import { isElsewhere, press } from "./commands.js";
import { byId, find } from "./dom.js";
import { paste, stretchSelection } from "./editing.js";
import { openFile } from "./files.js";
import { refreshFrame } from "./frames.js";
import { showGallery } from "./library.js";
import { buildControls, drawControls } from "./menus.js";
import { fit, glide, keepFitting } from "./navigation.js";
import { attempt, pause, tell } from "./notices.js";
import { drawPanel } from "./panel.js";
import { listenToPointers } from "./pointer.js";
import { refreshLabel } from "./questions.js";
import { ask } from "./server.js";
import { camera, changed, onChange, restoreView, saveView, state, update } from "./state.js";

/** @import {Status} from "./state.js" */

/** So many milliseconds pass between tries to reach a server that is lost. */
const RETRY = 1000;

function paint() {
  document.documentElement.dataset.theme = state.theme;
  Object.assign(camera, { width: canvas.clientWidth, height: canvas.clientHeight });
  glide();
  stretchSelection();
  drawBoard();
  drawPanel();
  drawControls();
  void refreshFrame();
  void refreshLabel();
  void keepFitting();
}

/** Waits for news of the universe. */
async function watch() {
  try {
    /** @type {Status} */
    const status = await ask("watch", { edition: state.status?.edition ?? 0 });
    const [edition, reason] = status.failure ?? [0, ""];
    const before = state.status ?? status;
    if (edition > before.edition) tell(reason, true);
    if (status.setAside > before.setAside) tell("your edits are one Undo away");
    if (status.edit !== before.edit) byId("answer").hidden = true;
    if (status.edit < before.edit) update({ ship: null });
    update({ status, isLost: false });
    // A hidden page then asks for nothing.
    await new Promise(requestAnimationFrame);
  } catch {
    update({ isLost: true });
    await pause(RETRY);
  }
}

function listenForPatterns() {
  /** @param {?DataTransfer} data */
  const take = (data) => {
    const [file, text] = [data?.files[0], data?.getData("text/plain")];
    return attempt(() => (text ? paste(text) : file && openFile(file)));
  };
  document.addEventListener("paste", (event) => isElsewhere() || take(event.clipboardData));
  document.addEventListener("dragover", (event) => event.preventDefault());
  document.addEventListener("drop", (event) => {
    event.preventDefault();
    document.querySelectorAll("dialog").forEach((dialog) => dialog.close());
    const file = event.dataTransfer?.files[0];
    return file ? attempt(() => openFile(file)) : take(event.dataTransfer);
  });
  const chooser = find("file", HTMLInputElement);
  chooser.addEventListener("change", async () => {
    await attempt(() => chooser.files?.[0] && openFile(chooser.files[0]));
    chooser.value = "";
  });
}

/** A first visit fits the pattern and explains itself. A reload goes on where it was. */
async function greet() {
  if (restoreView()) return;
  byId("welcome").hidden = false;
  paint();
  await fit(false);
  if (state.status?.population === "0" && !state.status.canUndo) await showGallery();
}

buildControls();
listenToPointers();
listenForPatterns();
document.addEventListener("keydown", press);
addEventListener("pagehide", saveView);
byId("answer-close").onclick = () => (byId("answer").hidden = true);
byId("welcome-close").onclick = () => {
  byId("welcome").hidden = true;
  canvas.focus();
};
new ResizeObserver(changed).observe(canvas);
onChange(paint);
canvas.focus();
while (!state.status) await watch();
await attempt(greet);
document.body.dataset.ready = "";
for (;;) await watch();
