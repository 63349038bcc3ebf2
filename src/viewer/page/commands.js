// Everything that a key, a button or a menu can do.

import { byId, find, show } from "./dom.js";
import * as editing from "./editing.js";
import { openText, save } from "./files.js";
import { showGallery, showLibrary } from "./library.js";
import { fit, goToNearest, goToPlace, nudge, zoom } from "./navigation.js";
import { attempt } from "./notices.js";
import { goToGeneration, isRunning, setSpeed, step, togglePlay } from "./playing.js";
import { follow, identify } from "./questions.js";
import { order } from "./server.js";
import { state, update } from "./state.js";

/** @import {Tool} from "./state.js" */

/**
 * @typedef {object} Command
 * @property {string} label
 * @property {() => unknown} run
 * @property {string[]} [keys] The first is the one that is shown.
 * @property {() => unknown} [isEnabled]
 * @property {() => boolean} [isOn]
 */

const hasSelection = () => state.selection;
const canTurn = () => state.selection ?? state.clip;

/** @type {(tool: Tool, label: string, key: string) => Command} */
const tool = (tool, label, key) => ({
  label,
  keys: [key],
  run: () => update({ tool, anchor: null, clip: null }),
  isOn: () => state.tool === tool,
});

function openBlank() {
  update({ tool: "draw" });
  return openText(`x = 0, y = 0, rule = ${state.status?.rule}\n!`);
}

function openSoup() {
  return openText(`soup:256x256:${Math.floor(Math.random() * 1e6)}`);
}

function cancel() {
  show("notice", "");
  if (state.clip) update({ clip: null });
  else if (state.selection) update({ selection: null, anchor: null });
  else if (!byId("answer").hidden) byId("answer").hidden = true;
  else update({ ship: null });
}

/** @type {Record<string, Record<string, Command>>} by menu */
export const MENUS = {
  File: {
    gallery: { label: "Gallery…", run: showGallery },
    open: { label: "Open a file…", keys: ["Ctrl+O"], run: () => byId("file").click() },
    blank: { label: "Empty board", run: openBlank },
    soup: { label: "Random soup", run: openSoup },
    save: { label: "Save…", keys: ["Ctrl+S"], run: save },
  },
  Edit: {
    undo: {
      label: "Undo",
      keys: ["Ctrl+Z"],
      run: () => editing.undo("undo"),
      isEnabled: () => state.status?.canUndo,
    },
    redo: {
      label: "Redo",
      keys: ["Ctrl+Shift+Z", "Ctrl+Y"],
      run: () => editing.undo("redo"),
      isEnabled: () => state.status?.canRedo,
    },
    selectAll: { label: "Select all", keys: ["Ctrl+A"], run: editing.selectAll },
    cut: { label: "Cut", keys: ["Ctrl+X"], run: () => editing.copy(true), isEnabled: hasSelection },
    copy: {
      label: "Copy as RLE",
      keys: ["Ctrl+C"],
      run: () => editing.copy(false),
      isEnabled: hasSelection,
    },
    paste: { label: "Paste", keys: ["Ctrl+V"], run: editing.pasteFromClipboard },
    clear: {
      label: "Clear",
      keys: ["Delete", "Backspace"],
      run: editing.clear,
      isEnabled: hasSelection,
    },
    turnRight: {
      label: "Turn right",
      keys: ["T"],
      run: () => editing.turn("right"),
      isEnabled: canTurn,
    },
    turnLeft: {
      label: "Turn left",
      keys: ["Shift+T"],
      run: () => editing.turn("left"),
      isEnabled: canTurn,
    },
    flipAcross: {
      label: "Flip left to right",
      keys: ["X"],
      run: () => editing.turn("across"),
      isEnabled: canTurn,
    },
    flipDown: {
      label: "Flip top to bottom",
      keys: ["Y"],
      run: () => editing.turn("down"),
      isEnabled: canTurn,
    },
    library: { label: "Place a pattern…", keys: ["O"], run: showLibrary },
    rule: { label: "Change the rule…", keys: ["U"], run: editing.changeRule },
  },
  Run: {
    play: { label: "Play or pause", keys: ["Space"], run: togglePlay, isOn: isRunning },
    step: { label: "Step", keys: ["N", "."], run: step },
    back: {
      label: "Back",
      keys: ["B", ","],
      run: () => order("back"),
      isEnabled: () => state.status?.canGoBack,
    },
    rewind: { label: "Rewind to the last edit", keys: ["R"], run: () => order("rewind") },
    faster: { label: "Faster", keys: ["]"], run: () => setSpeed(state.speed + 1) },
    slower: { label: "Slower", keys: ["["], run: () => setSpeed(state.speed - 1) },
    goToGeneration: { label: "Go to a generation…", keys: ["G"], run: goToGeneration },
    history: {
      label: "Record history",
      keys: ["H"],
      run: editing.toggleHistory,
      isOn: () => !!state.status?.hasHistory,
    },
    identify: { label: "Identify", keys: ["I"], run: identify },
  },
  View: {
    zoomIn: { label: "Zoom in", keys: ["+", "="], run: () => zoom(-1) },
    zoomOut: { label: "Zoom out", keys: ["-", "_"], run: () => zoom(1) },
    cells: { label: "Zoom to single cells", keys: ["Z"], run: () => goToNearest(true) },
    fit: { label: "Fit all", keys: ["F"], run: () => fit(false) },
    fitCore: { label: "Fit the core", keys: ["Shift+F"], run: () => fit(true) },
    keepFitting: {
      label: "Keep the core in view",
      keys: ["K"],
      run: () => update({ isFitting: !state.isFitting, ship: null }),
      isOn: () => state.isFitting,
    },
    nearest: { label: "Go to the nearest cells", keys: ["C"], run: () => goToNearest(false) },
    goToPlace: { label: "Go to a place…", keys: ["P"], run: goToPlace },
    follow: { label: "Follow a ship", keys: ["W"], run: follow, isOn: () => !!state.ship },
    theme: {
      label: "Light or dark",
      keys: ["L"],
      run: () => update({ theme: state.theme === "dark" ? "light" : "dark" }),
    },
    help: {
      label: "Keys and mouse",
      keys: ["?"],
      run: () => find("help", HTMLDialogElement).showModal(),
    },
  },
};

/** @type {Record<string, Command>} those that have no menu */
export const TOOLS = {
  pan: tool("pan", "Move", "M"),
  draw: tool("draw", "Draw", "D"),
  erase: tool("erase", "Erase", "E"),
  select: tool("select", "Select", "S"),
  useTool: { label: "Use the tool", keys: ["Enter"], run: editing.useToolByKey },
  cancel: { label: "Cancel or deselect", keys: ["Escape"], run: cancel },
};

/** @type {Record<string, Command>} */
export const COMMANDS = Object.assign({}, ...Object.values(MENUS), TOOLS);

/** @type {Record<string, [number, number]>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/** @param {KeyboardEvent} event */
function nameOf({ key, ctrlKey, metaKey, altKey, shiftKey }) {
  const isLetter = /^[a-z]$/i.test(key);
  // On many keyboards the brackets need Alt, or Alt and Ctrl.
  if (altKey) return "[]".includes(key) ? key : "";
  const name = key === " " ? "Space" : isLetter ? key.toUpperCase() : key;
  return `${ctrlKey || metaKey ? "Ctrl+" : ""}${shiftKey && isLetter ? "Shift+" : ""}${name}`;
}

/** Whether keys and pastes belong to a dialog or a menu just now. */
export const isElsewhere = () => !!document.querySelector("dialog[open], :popover-open");

/** @param {KeyboardEvent} event */
export function press(event) {
  const name = nameOf(event);
  const isOnBoard = event.target === byId("board") || event.target === document.body;
  const arrow = ARROWS[name];
  const isForControl = !isOnBoard && (arrow || name === "Space" || name === "Enter");
  const isForText = name === "Ctrl+C" && getSelection()?.toString();
  // The browser's own paste needs no permission.
  if (isElsewhere() || isForControl || isForText || name === "Ctrl+V") return;
  const command = Object.values(COMMANDS).find((it) => it.keys?.includes(name));
  if (arrow) nudge(...arrow, event.shiftKey);
  else if (command) void attempt(command.run);
  else return;
  event.preventDefault();
}
