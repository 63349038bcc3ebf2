// Choosing a built-in pattern or a named object.

import { byId, find, make } from "./dom.js";
import { hold } from "./editing.js";
import { openText } from "./files.js";
import { attempt } from "./notices.js";
import { ask } from "./server.js";
import { state, update } from "./state.js";

/** @typedef {{name: string, description: string, index: number}} Entry */

const GALLERY = [
  "gosper-gun",
  "acorn",
  "pulsar",
  "infinite-growth",
  "r-pentomino",
  "loafer",
  "simkin-gun",
  "diehard",
];

/** @returns {Promise<Entry[]>} */
async function catalog() {
  /** @type {Entry[]} */
  const entries = await ask("catalog");
  return entries.map((entry, index) => ({ ...entry, index }));
}

/**
 * @param {Entry} entry
 * @param {HTMLDialogElement} dialog
 * @param {(name: string) => Promise<void>} choose
 */
function card({ name, description, index }, dialog, choose) {
  const onclick = () => {
    dialog.close();
    return attempt(() => choose(name));
  };
  const picture = make("img", {
    loading: "lazy",
    alt: "",
    src: `thumbnail/${state.theme}/${index}`,
  });
  return make(
    "button",
    { onclick },
    picture,
    make("strong", {}, name),
    make("small", {}, description),
  );
}

/** @param {string} name */
async function exhibit(name) {
  await openText(name);
  update({ isFitting: true });
}

export async function showGallery() {
  const [dialog, entries] = [find("gallery", HTMLDialogElement), await catalog()];
  const shown = GALLERY.flatMap((name) => entries.filter((entry) => entry.name === name));
  byId("gallery-cards").replaceChildren(...shown.map((entry) => card(entry, dialog, exhibit)));
  dialog.showModal();
}

export async function showLibrary() {
  const [dialog, search] = [
    find("library", HTMLDialogElement),
    find("library-search", HTMLInputElement),
  ];
  const [list, entries] = [byId("library-cards"), await catalog()];
  /** @param {string} text */
  const letters = (text) => text.toLowerCase().replace(/[-_ ]/g, "");
  const filter = () => {
    const wanted = letters(search.value);
    const words = search.value.split(" ").map(letters);
    const matches = entries.filter((it) =>
      words.every((word) => letters(it.name + it.description).includes(word)),
    );
    /** @param {Entry} it */
    const rank = (it) => Number(letters(it.name) !== wanted);
    const cards = matches.sort((a, b) => rank(a) - rank(b)).map((it) => card(it, dialog, hold));
    list.replaceChildren(
      ...(cards.length ? cards : ["No name matches. Enter takes it as an apgcode."]),
    );
  };
  search.oninput = filter;
  search.onkeydown = (event) => {
    if (event.key !== "Enter") return;
    event.preventDefault();
    const first = list.querySelector("button");
    if (first) return first.click();
    dialog.close();
    void attempt(() => hold(search.value));
  };
  search.value = "";
  filter();
  dialog.showModal();
}
