// The menus, the buttons and the list of keys, all made from the commands.

import { canvas } from "./board.js";
import { COMMANDS, MENUS, TOOLS } from "./commands.js";
import { byId, find, make, show } from "./dom.js";
import { attempt } from "./notices.js";
import { SPEEDS, setSpeed, speed } from "./playing.js";
import { state } from "./state.js";

/** @import {Command} from "./commands.js" */

const slider = find("speed", HTMLInputElement);

const IS_APPLE = /Mac|iP/.test(navigator.platform);

/** @param {Command} command */
const keyOf = ({ keys }) =>
  keys?.[0]?.replace("Ctrl+", IS_APPLE ? "⌘" : "$&").replace("Escape", "Esc");

/** @param {Command} command */
function row(command) {
  const key = keyOf(command);
  return [make("span", {}, command.label), ...(key ? [make("kbd", {}, key)] : [])];
}

/**
 * @param {string} title
 * @param {Record<string, Command>} commands
 */
function menu(title, commands) {
  const items = Object.entries(commands).map(([id, command]) => {
    const item = make("button", {}, ...row(command));
    item.dataset.command = id;
    return item;
  });
  const list = make("div", { className: "menu", popover: "auto" }, ...items);
  const opener = make("button", { popoverTargetElement: list }, title);
  let wasClicked = false;
  opener.addEventListener("click", (event) => (wasClicked = event.detail > 0));
  list.addEventListener("toggle", () => {
    const { left, bottom } = opener.getBoundingClientRect();
    list.style.left = `${Math.max(0, Math.min(left, innerWidth - list.offsetWidth))}px`;
    list.style.top = `${bottom + 4}px`;
    if (list.matches(":popover-open")) items.find((item) => !item.disabled)?.focus();
    else if (document.activeElement === opener && wasClicked) canvas.focus();
  });
  list.addEventListener("keydown", (event) => {
    const stride = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (!stride) return;
    event.preventDefault();
    const enabled = items.filter((item) => !item.disabled);
    enabled
      .at((enabled.findIndex((item) => item === event.target) + stride) % enabled.length)
      ?.focus();
  });
  return [opener, list];
}

/** @returns {[HTMLButtonElement, Command][]} */
const buttons = () =>
  [...document.querySelectorAll("button")].flatMap((button) => {
    const command = COMMANDS[button.dataset.command ?? ""];
    return command ? [[button, command]] : [];
  });

/** @param {MouseEvent} event */
function click({ target, detail }) {
  const button = target instanceof Element ? target.closest("button") : null;
  if (!button) return;
  if ("close" in button.dataset) button.closest("dialog")?.close();
  const [command, list] = [COMMANDS[button.dataset.command ?? ""], button.closest(".menu")];
  if (!command) return;
  if (list instanceof HTMLElement) list.hidePopover();
  // After a click, the space bar must play, and not press the same button again.
  if (list || detail > 0) canvas.focus();
  void attempt(command.run);
}

export function buildControls() {
  for (const [button, command] of buttons()) {
    const key = keyOf(command);
    button.title = key ? `${command.label} (${key})` : command.label;
    if (!/\w/.test(button.textContent ?? "") && button.id !== "hint")
      button.ariaLabel = command.label;
  }
  byId("menus").append(
    ...Object.entries(MENUS).flatMap(([title, commands]) => menu(title, commands)),
  );
  for (const [title, commands] of Object.entries({ ...MENUS, Tools: TOOLS })) {
    const rows = Object.values(commands)
      .filter(keyOf)
      .map((it) => make("div", {}, ...row(it)));
    byId("help-keys").append(make("section", {}, make("h3", {}, title), ...rows));
  }
  slider.max = String(SPEEDS.length - 1);
  slider.addEventListener("input", () => attempt(() => setSpeed(slider.valueAsNumber)));
  slider.addEventListener("pointerup", () => canvas.focus());
  document.addEventListener("click", click);
  document.addEventListener("close", () => canvas.focus(), { capture: true });
}

export function drawControls() {
  for (const [button, { isEnabled, isOn }] of buttons()) {
    if (isEnabled) button.disabled = !isEnabled();
    if (isOn) button.ariaPressed = String(isOn());
  }
  slider.valueAsNumber = state.speed;
  slider.ariaValueText = speed().text;
  show("speed-text", speed().text);
}
