// Which part of the board the screen shows. Places on the board are exact however far out they are.

import { log2, spanning } from "./numbers.js";

/** @import {Cell, Rect} from "./numbers.js" */
/** @typedef {{x: number, y: number}} Point CSS pixels from the board's top left corner. */

/** The camera's place counts in 2^-16 of a cell. */
const FRACTION = 16n;
const HALF = 1n << (FRACTION - 1n);

const CLOSEST = -6;
const FARTHEST = 4090;

/** A lone block need not fill the screen. */
const CLOSEST_FIT = -4;

/** Pixels that are well off any screen. */
const FAR = 1e6;

export class Camera {
  /** The middle of the screen. */
  x = HALF;
  y = HALF;
  /** A pixel is 2^zoom cells wide. */
  zoom = CLOSEST_FIT;
  width = 0;
  height = 0;

  /** @returns {Point} */
  get middle() {
    return { x: this.width / 2, y: this.height / 2 };
  }

  /** The cells on the screen. */
  get view() {
    return spanning(this.cellAt({ x: 0, y: 0 }), this.cellAt({ x: this.width, y: this.height }));
  }

  /** The pixels that a cell takes. */
  get cellSize() {
    return 2 ** -this.zoom;
  }

  /** A dot of a frame is 2^scale cells wide, and takes at least a pixel. */
  get scale() {
    return Math.max(0, Math.ceil(this.zoom));
  }

  /** @param {number} pixels */
  #distance(pixels) {
    const whole = Math.floor(this.zoom);
    return (
      BigInt(Math.round(pixels * 2 ** (this.zoom - whole + Number(FRACTION)))) << BigInt(whole)
    );
  }

  /** @param {bigint} distance */
  #pixels(distance) {
    const whole = Math.floor(this.zoom);
    const pixels = Number(distance >> BigInt(whole)) / 2 ** (this.zoom - whole + Number(FRACTION));
    return Math.max(-FAR, Math.min(FAR, pixels));
  }

  /**
   * @param {Point} point
   * @returns {Cell}
   */
  cellAt({ x, y }) {
    return {
      x: (this.x + this.#distance(x - this.middle.x)) >> FRACTION,
      y: (this.y + this.#distance(y - this.middle.y)) >> FRACTION,
    };
  }

  /**
   * Where the top left corner of a cell is.
   * @param {Cell} cell
   * @returns {Point}
   */
  pointOf({ x, y }) {
    return {
      x: this.middle.x + this.#pixels((x << FRACTION) - this.x),
      y: this.middle.y + this.#pixels((y << FRACTION) - this.y),
    };
  }

  /**
   * Moves so that the middle of a cell is at a point.
   * @param {Cell} cell
   * @param {Point} [point]
   */
  place(cell, point = this.middle) {
    this.x = (cell.x << FRACTION) + HALF;
    this.y = (cell.y << FRACTION) + HALF;
    this.pan(this.middle.x - point.x, this.middle.y - point.y);
  }

  /**
   * Moves by pixels.
   * @param {number} dx
   * @param {number} dy
   */
  pan(dx, dy) {
    this.x += this.#distance(dx);
    this.y += this.#distance(dy);
  }

  /**
   * Moves by cells.
   * @param {bigint} dx
   * @param {bigint} dy
   */
  shift(dx, dy) {
    this.x += dx << FRACTION;
    this.y += dy << FRACTION;
  }

  /**
   * Zooms out by so many doublings, and keeps what is at a point there.
   * @param {number} amount
   * @param {Point} point
   */
  zoomBy(amount, point) {
    const [dx, dy] = [point.x - this.middle.x, point.y - this.middle.y];
    this.pan(dx, dy);
    this.zoom = Math.max(CLOSEST, Math.min(FARTHEST, this.zoom + amount));
    this.pan(-dx, -dy);
  }

  /**
   * The zoom at which a rectangle fits, with a margin.
   * @param {Rect} rect
   */
  zoomFor({ width, height }) {
    const needed = Math.max(
      log2(width + 2n) - Math.log2(Math.max(1, this.width)),
      log2(height + 2n) - Math.log2(Math.max(1, this.height)),
    );
    return Math.max(CLOSEST_FIT, Math.min(FARTHEST, needed + 0.25));
  }

  /** @param {Rect} rect */
  fit(rect) {
    this.x = (2n * rect.x + rect.width) * HALF;
    this.y = (2n * rect.y + rect.height) * HALF;
    this.zoom = this.zoomFor(rect);
  }
}
