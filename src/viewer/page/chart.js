// The chart of the population.

import { blankContext, colour, find, show } from "./dom.js";
import { brief } from "./numbers.js";

/** @import {Status} from "./state.js" */

const canvas = find("chart", HTMLCanvasElement);

const MARGIN = 6;

/** An axis is logarithmic if its greatest value is so many doublings above its median. */
const SKEW = 5;

/**
 * Spreads values from 0 to 1.
 * @param {number[]} logarithms
 */
function axis(logarithms) {
  const sorted = [...logarithms].sort((a, b) => a - b);
  const most = Math.max(...sorted);
  const isLogarithmic = most - (sorted[sorted.length >> 1] ?? 0) > SKEW;
  const values = isLogarithmic ? logarithms : logarithms.map((it) => 2 ** (it - most));
  const [low, high] = [Math.min(...values), Math.max(...values)];
  return {
    isLogarithmic,
    shares: values.map((it) => (high > low ? (it - low) / (high - low) : 0.5)),
  };
}

/** @param {Status} status */
export function drawChart({ chart, generation }) {
  const context = blankContext(canvas);
  if (chart.points.length < 2) {
    show("chart-caption", "The population is charted here as it runs.");
    return;
  }
  const across = axis(chart.points.map(([at]) => at));
  const up = axis(chart.points.map(([, population]) => population));
  const [width, height] = [canvas.clientWidth - 2 * MARGIN, canvas.clientHeight - 2 * MARGIN];
  across.shares.forEach((share, at) => {
    context.lineTo(MARGIN + share * width, MARGIN + (1 - (up.shares[at] ?? 0)) * height);
  });
  Object.assign(context, { strokeStyle: colour("accent"), lineWidth: 1.5, lineJoin: "round" });
  context.stroke();
  /** @type {(from: string, to: string, it: {isLogarithmic: boolean}) => string} */
  const range = (from, to, it) =>
    from === to ? brief(to) : `${brief(from)} to ${brief(to)}${it.isLogarithmic ? " (log)" : ""}`;
  const cells = range(chart.least, chart.most, up);
  show(
    "chart-caption",
    `${cells} cells seen in generations ${range(chart.first, generation, across)}`,
  );
}
