// Drawing the board. The latest frame is moved and stretched at once, until a better one comes.

import { blankContext, colour, find } from "./dom.js";
import { grouped, power, toRect } from "./numbers.js";
import { camera, cellAtPointer, placeOf, state } from "./state.js";

/** @import {Rect} from "./numbers.js" */
/** @import {Clip, Frame} from "./state.js" */
/** @typedef {CanvasRenderingContext2D} Context */

export const canvas = find("board", HTMLCanvasElement);

/** Cells smaller than this many pixels have no room for grid lines. */
const SMALLEST_GRID = 6;

/** A frame whose dots would be larger is too coarse to show anything. */
const LARGEST_DOT = 512;

export function drawBoard() {
  const context = blankContext(canvas);
  const { frame, status, selection, clip, tool } = state;
  canvas.dataset.tool = clip ? "place" : tool;
  if (frame) drawFrame(context, frame);
  if (camera.cellSize >= SMALLEST_GRID) drawGrid(context);
  if (status?.grid) outline(context, toRect(status.grid), colour("edge"), 0);
  if (selection) outline(context, selection, colour("selection"), 0.16);
  if (clip) drawClip(context, clip);
  else if (state.usesKeys || (state.mouse && tool !== "pan")) drawCursor(context);
  drawScaleBar(context);
}

/**
 * @param {Context} context
 * @param {Frame} frame
 */
function drawFrame(context, { image, corner, scale }) {
  const [dot, { x, y }] = [2 ** (scale - camera.zoom), camera.pointOf(corner)];
  if (dot > LARGEST_DOT) return;
  context.imageSmoothingEnabled = dot < 1;
  context.drawImage(image, x, y, image.width * dot, image.height * dot);
}

/** @param {Context} context */
function drawGrid(context) {
  const { width, height, cellSize } = camera;
  const start = camera.pointOf(camera.cellAt({ x: 0, y: 0 }));
  /** @param {number} at */
  const sharp = (at) => Math.round(at * devicePixelRatio) / devicePixelRatio;
  context.fillStyle = colour("grid");
  for (let x = start.x; x < width; x += cellSize) context.fillRect(sharp(x), 0, 1, height);
  for (let y = start.y; y < height; y += cellSize) context.fillRect(0, sharp(y), width, 1);
}

/**
 * @param {Context} context
 * @param {Rect} rect
 * @param {string} ink
 * @param {number} opacity that of the inside
 */
function outline(context, rect, ink, opacity) {
  const from = camera.pointOf(rect);
  const to = camera.pointOf({ x: rect.x + rect.width, y: rect.y + rect.height });
  context.fillStyle = context.strokeStyle = ink;
  context.beginPath();
  context.rect(from.x - 0.5, from.y - 0.5, to.x - from.x + 2, to.y - from.y + 2);
  context.lineWidth = 1.5;
  context.stroke();
  context.globalAlpha = opacity;
  context.fill();
  context.globalAlpha = 1;
}

/**
 * @param {Context} context
 * @param {Clip} clip
 */
function drawClip(context, clip) {
  const place = placeOf(clip);
  outline(context, place, colour("edge"), 0.1);
  const [corner, size] = [camera.pointOf(place), camera.cellSize];
  const side = Math.max(1, size - 1);
  for (const [x, y] of clip.cells ?? []) {
    context.fillRect(corner.x + x * size + 1, corner.y + y * size + 1, side, side);
  }
}

/** @param {Context} context */
function drawCursor(context) {
  outline(context, { ...cellAtPointer(), width: 1n, height: 1n }, colour("edge"), 0);
  if (!state.usesKeys) return;
  const [{ x, y }, gap] = [camera.middle, camera.cellSize + 3];
  for (const from of [gap, -gap - 10]) {
    context.fillRect(x + from, y, 10, 1);
    context.fillRect(x, y + from, 1, 10);
  }
}

/** @param {Context} context */
function drawScaleBar(context) {
  const digits = Math.max(0, Math.floor((camera.zoom + Math.log2(200)) * Math.log10(2)));
  const length = 2 ** (digits * Math.log2(10) - camera.zoom);
  const cells = digits <= 6 ? grouped(10n ** BigInt(digits)) : power(10, digits);
  context.fillStyle = colour("faint");
  context.fillRect(12, camera.height - 12, length, 2);
  context.font = "12px system-ui, sans-serif";
  context.fillText(`${cells} ${digits === 0 ? "cell" : "cells"}`, 12, camera.height - 17);
}
