// Requests. Their addresses are relative, and so carry the secret.

import { toCell, toJson } from "./numbers.js";

/** @import {Cell} from "./numbers.js" */

const DETAILS = "lifeplane-details";

/** The server's limits. */
export const LARGEST_UPLOAD = 256 << 20;
export const LONGEST_SIDE = 4096;

/** The server is not there, as opposed to having refused. */
export class Lost extends Error {}

/**
 * @param {string} path
 * @param {BodyInit} body
 * @param {HeadersInit} [headers]
 * @returns {Promise<{body: Blob, details: any}>}
 */
async function post(path, body, headers) {
  const lost = () => Promise.reject(new Lost("lifeplane is not answering"));
  const response = await fetch(path, { method: "POST", body, headers }).catch(lost);
  // A server that has been started again has another secret.
  if ([403, 503].includes(response.status)) return lost();
  const reply = await response.blob().catch(lost);
  if (!response.ok) throw new Error(await reply.text());
  return { body: reply, details: JSON.parse(response.headers.get(DETAILS) ?? "null") };
}

/**
 * A picture, a file or text, with any details of it.
 * @param {string} path
 * @param {object} request
 */
export const download = (path, request) => post(path, toJson(request));

/**
 * @param {string} path
 * @param {object} [request]
 * @returns {Promise<any>}
 */
export const ask = async (path, request = {}) =>
  JSON.parse(await (await download(path, request)).body.text());

/**
 * The live cell that is nearest to a cell, if any is alive.
 * @param {Cell} cell
 * @returns {Promise<?Cell>}
 */
export async function askNearest(cell) {
  const found = await ask("nearest", cell);
  return found && toCell(found);
}

/**
 * Opens a file in place of the pattern.
 * @param {File} file
 * @returns {Promise<string[]>} any warnings
 */
export async function upload(file) {
  // A header must be ASCII.
  const details = toJson({ name: file.name.replace(/\.\w+(\.gz)?$/, "") }).replace(
    /[^ -~]/g,
    (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
  return JSON.parse(await (await post("upload", file, { [DETAILS]: details })).body.text());
}

/** @type {Promise<unknown>} */
let earlier = Promise.resolve();

/**
 * Does some work after all that has been queued before it, so that edits keep their order.
 * @template T
 * @param {() => Promise<T>} work
 * @returns {Promise<T>}
 */
export function inTurn(work) {
  const outcome = earlier.then(work);
  earlier = outcome.catch(() => {});
  return outcome;
}

/**
 * Plays or edits the universe.
 * @param {string} action
 * @param {object} [details]
 */
export const order = (action, details) => inTurn(() => ask("do", { action, ...details }));
