// Moving through time.

import { prompt } from "./dialogs.js";
import { grouped, power } from "./numbers.js";
import { order } from "./server.js";
import { state, update } from "./state.js";

/** @typedef {{text: string, exponent: number, interval: number, doubles?: boolean}} Speed */

const FRAME_MS = 33;

/** @type {Speed[]} */
export const SPEEDS = [
  ...[1, 2, 5, 10, 30].map((rate) => ({
    text: `${rate} a second`,
    exponent: 0,
    interval: Math.floor(1000 / rate),
  })),
  ...[1, 2, 3, 4, 5, 6, 8, 10, 12, 14, 16, 20, 24, 32, 48].map((exponent) => ({
    text: `${exponent <= 16 ? grouped(1n << BigInt(exponent)) : power(2, exponent)} a step`,
    exponent,
    interval: FRAME_MS,
  })),
  { text: "doubling", exponent: 0, interval: 250, doubles: true },
];

export const speed = () => /** @type {Speed} */ (SPEEDS[state.speed]);

export const isRunning = () => !!state.status && (state.status.isPlaying || !!state.status.target);

/** @param {boolean} isPlaying */
function setPlaying(isPlaying) {
  // The next key may come before the server's word.
  update({ status: state.status && { ...state.status, isPlaying, target: null } });
  return isPlaying ? order("play", speed()) : order("pause");
}

export const togglePlay = () => setPlaying(!isRunning());

/** @param {number} index */
export async function setSpeed(index) {
  update({ speed: Math.max(0, Math.min(SPEEDS.length - 1, index)) });
  if (state.status?.isPlaying) await setPlaying(true);
}

export function step() {
  if (!speed().doubles) return order("step", speed());
  return order("go", { generation: 2n * BigInt(state.status?.generation ?? 0) || 1n });
}

export function goToGeneration() {
  const question = {
    title: "Go to a generation",
    fields: [{ label: "Generation", value: state.status?.generation ?? "" }],
    advice: "Earlier or later, such as 5,206, 1e18 or 2^100.",
    verb: "Go",
  };
  prompt(question, (generation) => order("go", { generation }));
}
