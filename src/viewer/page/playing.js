// Moving through time.

import { prompt } from "./dialogs.js";
import { grouped, power } from "./numbers.js";
import { ask, order } from "./server.js";
import { state, update } from "./state.js";

/** @typedef {{text: string, exponent: number, interval: number, doubles?: boolean}} Speed */

/** At most 2^5 steps are made in a second. Beyond that, they get longer. */
const FASTEST_PACE = 5;

/** @type {Speed[]} */
export const SPEEDS = [
  ...[0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 13, 15, 17, 20, 24, 28, 32, 40, 50].map((rate) => ({
    text: `${rate < 20 ? grouped(1n << BigInt(rate)) : power(2, rate)} a second`,
    exponent: Math.max(0, rate - FASTEST_PACE),
    interval: 1000 >> Math.min(rate, FASTEST_PACE),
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
    advice: "Earlier or later, such as 5,206, 1e18 or 2^100. With + or - it counts from now.",
    verb: "Go",
  };
  prompt(question, async (typed) => {
    if (!/^\s*[-+]/.test(typed)) return order("go", { generation: typed });
    const { x } = await ask("place", { x: typed.replace(/^\s*\+/, ""), y: "0" });
    const generation = BigInt(state.status?.generation ?? 0) + BigInt(x);
    if (generation < 0n) throw new Error("that would be before generation 0");
    return order("go", { generation });
  });
}
