// Opening and saving. Files pass through the browser, and the server sees no path.

import { prompt } from "./dialogs.js";
import { make } from "./dom.js";
import { fit } from "./navigation.js";
import { tell } from "./notices.js";
import { LARGEST_UPLOAD, LONGEST_SIDE, Lost, ask, download, inTurn, upload } from "./server.js";
import { camera, state, update } from "./state.js";

const FORMATS = {
  rle: "RLE (.rle)",
  mc: "Macrocell (.mc), for any size",
  cells: "Plaintext (.cells)",
  lif: "Life 1.06 (.lif)",
  json: "Matrix in JSON (.json)",
  csv: "Matrix in CSV (.csv)",
  npy: "numpy array (.npy)",
  png: "Picture of the view (.png)",
  svg: "Drawing of the view (.svg)",
};

/** Beyond so many cells, macrocell is offered first. */
const MOST_CELLS_IN_RLE = 10_000_000n;

/** @param {() => Promise<string[]>} send */
async function replace(send) {
  const warnings = await inTurn(send);
  update({ selection: null, clip: null, ship: null });
  if (warnings.length) tell(warnings.join("; "));
  await fit(false);
}

/** @param {string} text a name, a soup, an apgcode, or the cells themselves */
export const openText = (text) => replace(() => ask("open", { text }));

/** @param {File} file */
export async function openFile(file) {
  if (file.size > LARGEST_UPLOAD) {
    throw new Error(
      "the page takes up to 256 MiB; give a larger file to `lifeplane view` as its PATTERN",
    );
  }
  tell(`opening ${file.name}…`);
  await replace(() => upload(file)).catch((error) => {
    throw error instanceof Lost ? error : new Error(`cannot open ${file.name}: ${error.message}`);
  });
}

export function save() {
  const isLarge = BigInt(state.status?.population ?? 0) > MOST_CELLS_IN_RLE;
  const question = {
    title: "Save",
    fields: [
      { label: "Name", value: state.status?.name ?? "pattern" },
      { label: "Format", value: isLarge ? "mc" : "rle", choices: FORMATS },
    ],
    advice: "It goes to your browser’s downloads.",
    verb: "Save",
  };
  prompt(question, async (name, format) => {
    const { width, height, view } = camera;
    const size = Math.min(LONGEST_SIDE, Math.ceil(Math.max(width, height) * devicePixelRatio));
    const request = { format, ...view, size, theme: state.theme };
    const { body, details } = await inTurn(() => download("save", request));
    const file = name.endsWith(`.${format}`) ? name : `${name || "pattern"}.${format}`;
    const link = make("a", { href: URL.createObjectURL(body), download: file });
    link.click();
    setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
    tell([`saved ${file}`, ...details].join("; "));
  });
}
