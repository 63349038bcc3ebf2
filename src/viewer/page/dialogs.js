// Asking for a value, and trying again until it is accepted.

import { byId, find, make, show } from "./dom.js";
import { reasonFor, sentence } from "./notices.js";

/** @typedef {{label: string, value: string, choices?: Record<string, string>}} Field */

const dialog = find("question", HTMLDialogElement);

/**
 * @param {{title: string, fields: Field[], advice: string, verb: string}} question
 * @param {(...answers: string[]) => Promise<unknown>} accept It throws the reason for a refusal.
 */
export function prompt({ title, fields, advice, verb }, accept) {
  show("question-title", title);
  show("question-advice", advice);
  show("question-fault", "");
  show("question-submit", verb);
  const controls = fields.map(control);
  byId("question-fields").replaceChildren(
    ...controls.map((it, at) => make("label", {}, fields[at]?.label ?? "", it)),
  );
  byId("question-form").onsubmit = async (event) => {
    event.preventDefault();
    try {
      await accept(...controls.map((it) => it.value));
      dialog.close();
    } catch (error) {
      show("question-fault", sentence(reasonFor(error)));
    }
  };
  dialog.showModal();
  if (controls[0] instanceof HTMLInputElement) controls[0].select();
}

/** @param {Field} field */
function control({ value, choices }) {
  if (!choices) return make("input", { value, spellcheck: false, autocomplete: "off" });
  const options = Object.entries(choices).map(
    ([own, text]) => new Option(text, own, own === value, own === value),
  );
  return make("select", {}, ...options);
}
