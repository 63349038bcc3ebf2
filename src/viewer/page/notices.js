// Passing messages.

import { byId, show } from "./dom.js";
import { Lost } from "./server.js";

let timer = 0;

/**
 * @param {string} text
 * @param {boolean} [isError]
 */
export function tell(text, isError = false) {
  show("notice", sentence(text));
  byId("notice").classList.toggle("error", isError);
  clearTimeout(timer);
  timer = setTimeout(() => show("notice", ""), 3000 + 60 * text.length);
}

/**
 * The library's messages start in lower case, and have no full stop.
 * @param {string} text
 */
export const sentence = (text) =>
  text.replace(/^(?!lifeplane)./, (first) => first.toUpperCase()).replace(/[^.…]$/, "$&.");

/** @param {unknown} error */
export const reasonFor = (error) => (error instanceof Error ? error.message : String(error));

/**
 * Does some work, and tells the user if it fails. A lost server has a message of its own.
 * @param {() => unknown} work
 */
export async function attempt(work) {
  try {
    await work();
  } catch (error) {
    if (!(error instanceof Lost)) tell(reasonFor(error), true);
  }
}

/** @param {number} milliseconds */
export const pause = (milliseconds) => new Promise((resume) => setTimeout(resume, milliseconds));

/**
 * Keeps up with something that changes, one request at a time.
 * @template T
 * @param {() => T} wanted what is wanted now
 * @param {(it: T) => string} keyOf
 * @param {(it: T) => Promise<void>} fetch
 * @returns {() => Promise<void>} what to call after any change
 */
export function tracking(wanted, keyOf, fetch) {
  let [latest, isBusy] = ["", false];
  return async () => {
    if (isBusy) return;
    isBusy = true;
    for (let it = wanted(); keyOf(it) !== latest; it = wanted()) {
      latest = keyOf(it);
      await attempt(() => fetch(it));
    }
    isBusy = false;
  };
}
