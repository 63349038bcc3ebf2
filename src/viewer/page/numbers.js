// Exact numbers of any size.

/** @typedef {{x: bigint, y: bigint}} Cell */
/** @typedef {Cell & {width: bigint, height: bigint}} Rect */
/** @typedef {{x: string, y: string}} CellText */
/** @typedef {CellText & {width: string, height: string}} RectText */

/** @param {bigint | string} number */
export const grouped = (number) => BigInt(number).toLocaleString("en");

/**
 * As it is, or if it is long, like 1.66e17.
 * @param {bigint | string} number one that is not negative
 */
export function brief(number) {
  const digits = String(number);
  if (digits.length <= 9) return grouped(number);
  return `${digits[0]}.${digits.slice(1, 3)}e${digits.length - 1}`;
}

/**
 * Such as 10¹⁸.
 * @param {number} base
 * @param {number} exponent
 */
export const power = (base, exponent) =>
  base + String(exponent).replace(/\d/g, (digit) => "⁰¹²³⁴⁵⁶⁷⁸⁹".charAt(Number(digit)));

/** @param {bigint} number */
export const abs = (number) => (number < 0n ? -number : number);

/** @param {bigint} number one that is positive */
export function log2(number) {
  const dropped = Math.max(0, 4 * number.toString(16).length - 52);
  return Math.log2(Number(number >> BigInt(dropped))) + dropped;
}

/**
 * @param {CellText} text
 * @returns {Cell}
 */
export const toCell = ({ x, y }) => ({ x: BigInt(x), y: BigInt(y) });

/**
 * @param {RectText} text
 * @returns {Rect}
 */
export const toRect = (text) => ({
  ...toCell(text),
  width: BigInt(text.width),
  height: BigInt(text.height),
});

/**
 * The rectangle with two cells at opposite corners.
 * @param {Cell} a
 * @param {Cell} b
 * @returns {Rect}
 */
export const spanning = (a, b) => ({
  x: a.x < b.x ? a.x : b.x,
  y: a.y < b.y ? a.y : b.y,
  width: abs(a.x - b.x) + 1n,
  height: abs(a.y - b.y) + 1n,
});

/**
 * @param {Rect} rect
 * @param {Cell} cell
 */
export const contains = (rect, { x, y }) =>
  x >= rect.x && y >= rect.y && x < rect.x + rect.width && y < rect.y + rect.height;

/**
 * JSON in which exact numbers are strings.
 * @param {unknown} value
 */
export const toJson = (value) =>
  JSON.stringify(value, (_, part) => (typeof part === "bigint" ? String(part) : part));
