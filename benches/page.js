// How quick the viewer's page is: `npm run bench -- PATTERN [GENERATION [FAR_GENERATION]]`.
// LIFEPLANE names the command, which should be a release build.

import { launch, serve, visit } from "../tests/browser/support.js";

const [COLUMNS, ROWS] = [1920, 1080];
const FRAMES = 100;
const KEYS = 30;

const [pattern = "gosper-gun", generation = "0", far] = process.argv.slice(2);
const server = await serve(pattern);

async function post(path, request) {
  const response = await fetch(server.address + path, {
    method: "POST",
    body: JSON.stringify(request),
  });
  if (!response.ok) throw new Error(await response.text());
  return path === "frame" ? response.arrayBuffer() : response.json();
}

async function timed(work) {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

function report(what, times) {
  const sorted = times.toSorted((a, b) => a - b);
  console.log(
    `${what}: median ${sorted[sorted.length >> 1].toFixed(0)} ms, longest ${sorted.at(-1).toFixed(0)} ms`,
  );
}

/** Frames a second from the server, while a window with live cells in its middle pans. */
async function panning(cell, scale) {
  const corner = (at, dots, frame) =>
    String(BigInt(at) + (BigInt(frame - FRAMES / 2 - dots / 2) << BigInt(scale)));
  const time = await timed(async () => {
    for (let frame = 0; frame < FRAMES; frame += 1) {
      const [x, y] = [corner(cell.x, COLUMNS, frame), corner(cell.y, ROWS, frame)];
      await post("frame", { x, y, columns: COLUMNS, rows: ROWS, scale });
    }
  });
  return (1000 * FRAMES) / time;
}

async function frames() {
  await post("do", { action: "go", generation });
  for (let status = { edition: 0, target: true }; status.target;)
    status = await post("watch", status);
  const { x, y, width, height } = await post("bounds", {});
  const middle = (at, side) => String(BigInt(at) + BigInt(side) / 2n);
  const cell = await post("nearest", { x: middle(x, width), y: middle(y, height) });
  const whole = Math.max(
    ...[width, height].map((side) => (BigInt(side) / BigInt(ROWS)).toString(2).length),
  );
  for (const scale of new Set([0, 2, 4, 5, 8, whole >> 1, whole].filter((it) => it <= whole))) {
    console.log(`scale 2^${scale}: ${(await panning(cell, scale)).toFixed(0)} frames a second`);
  }
}

/** The time from a key to its effect on the page, while a long jump is under way. */
async function keys() {
  const browser = await launch();
  const { page, answer, sees } = await visit(browser, server.address, {
    viewport: { width: COLUMNS, height: ROWS },
  });
  /** The times until the page has been painted, and until a request to this path is answered. */
  const press = (key, path) =>
    page.evaluate(
      async ([key, path]) => {
        performance.clearResourceTimings();
        const start = performance.now();
        const answer = () =>
          performance
            .getEntriesByType("resource")
            .find((it) => it.name.endsWith(path) && it.startTime >= start);
        const moment = () => new Promise((resume) => setTimeout(resume, 1));
        document.body.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true }));
        await new Promise(requestAnimationFrame).then(moment);
        const painted = performance.now() - start;
        while (!answer()) await moment();
        return { painted, answered: answer().responseEnd - start };
      },
      [key, path],
    );
  const [pans, pauses] = [[], []];
  for (let round = 0; round < KEYS; round += 1) {
    await answer("g", far);
    await sees("target", /On the way/);
    await page.waitForTimeout(500);
    pans.push(await press(round % 2 ? "ArrowLeft" : "ArrowRight", "/frame"));
    pauses.push(await press(" ", "/do"));
  }
  report(
    "from either key to the page's next paint",
    [...pans, ...pauses].map((it) => it.painted),
  );
  report(
    "from an arrow to its frame",
    pans.map((it) => it.answered),
  );
  report(
    "from the space bar to the end of the jump",
    pauses.map((it) => it.answered),
  );
  await browser.close();
}

try {
  await frames();
  if (far) await keys();
} finally {
  await server.stop();
}
