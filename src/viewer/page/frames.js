// Fetching the picture of what the camera sees.

import { tracking } from "./notices.js";
import { toCell, toJson } from "./numbers.js";
import { LONGEST_SIDE, askNearest, download } from "./server.js";
import { camera, state, update } from "./state.js";

function wanted() {
  const { ship, theme, status, isLost } = state;
  let { scale } = camera;
  /** @param {number} pixels */
  const dots = (pixels) => Math.ceil(pixels * 2 ** (camera.zoom - scale)) + 2;
  while (dots(Math.max(camera.width, camera.height)) > LONGEST_SIDE) scale += 1;
  // Dots keep their places on the board, or the picture would shimmer as it pans. Large ones must
  // start on the rows that the server's do.
  const [corner, bits] = [camera.cellAt({ x: 0, y: 0 }), BigInt(scale)];
  const x = ((corner.x - (ship?.travel.x ?? 0n)) >> bits) << bits;
  const y = (((corner.y - (ship?.travel.y ?? 0n) - 1n) >> bits) << bits) + 1n;
  const [columns, rows] = [dots(camera.width), dots(camera.height)];
  return { x, y, columns, rows, scale, theme, ship: ship?.motion, at: [status?.snapshot, isLost] };
}

/** @param {ReturnType<typeof wanted>} request */
async function fetchFrame(request) {
  const { body, details } = await download("frame", request);
  const image = await createImageBitmap(body);
  const { ship } = state;
  if (ship && ship.motion === request.ship) {
    const travel = toCell(details.travel);
    camera.shift(travel.x - ship.travel.x, travel.y - ship.travel.y);
    ship.travel = travel;
  }
  state.frame?.image.close();
  update({ frame: { image, corner: toCell(details.corner), scale: request.scale } });
  update({ nearest: details.isEmpty ? await askNearest(camera.cellAt(camera.middle)) : null });
}

export const refreshFrame = tracking(wanted, toJson, fetchFrame);
