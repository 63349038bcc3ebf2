// Starting the real command and a real browser. LIFEPLANE and CHROMIUM name the two programs.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";
import { chromium } from "playwright-core";

const COMMAND =
  process.env.LIFEPLANE ?? fileURLToPath(new URL("../../target/debug/lifeplane", import.meta.url));

export const launch = () =>
  chromium.launch({ executablePath: process.env.CHROMIUM ?? "/usr/bin/chromium" });

export async function serve(...words) {
  const child = spawn(COMMAND, ["view", "--browser", "--no-open", ...words]);
  const complaints = createInterface(child.stderr)[Symbol.asyncIterator]();
  const { value: address } = await createInterface(child.stdout)[Symbol.asyncIterator]().next();
  if (!address) throw new Error((await complaints.next()).value);
  const ended = once(child, "exit");
  return { address, child, complaints, ended, stop: () => (child.kill(), ended) };
}

/** A page, with helpers that act and look as a user does. */
export async function visit(browser, address, options = {}) {
  const context = await browser.newContext({
    viewport: { width: 1280, height: 800 },
    permissions: ["clipboard-read", "clipboard-write"],
    colorScheme: "dark",
    reducedMotion: "reduce",
    ...options,
  });
  const page = await context.newPage();
  const faults = [];
  page.setDefaultTimeout(20_000);
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("console", (it) => /Content Security/.test(it.text()) && faults.push(it.text()));
  page.on(
    "request",
    (it) => /^blob:/.test(it.url()) || it.url().startsWith(address) || faults.push(it.url()),
  );
  const ready = () => page.locator("body[data-ready]").waitFor();
  await page.goto(address);
  await ready();
  // The board is measured once the welcome is out of the way.
  if (!options.keepsWelcome)
    await page.evaluate(() => document.getElementById("welcome-close").click());

  const painted = () =>
    page.evaluate(
      () => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))),
    );
  const board = await page.locator("#board").boundingBox();
  const user = {
    page,
    faults,
    ready,
    painted,
    /** The place on the screen that is so many pixels from the middle of the board. */
    at: (dx, dy) => [board.x + board.width / 2 + dx, board.y + board.height / 2 + dy],
    text: async (id) => (await painted(), page.locator(`#${id}`).textContent()),
    /** Waits until an element shows exactly this text, or matches it. */
    async sees(id, text) {
      const hasText =
        typeof text === "string" ? new RegExp(`^${text.replace(/\W/g, "\\$&")}$`) : text;
      await page
        .locator(`#${id}`, { hasText })
        .waitFor()
        .catch(async () => {
          throw new Error(`#${id} shows ${JSON.stringify(await user.text(id))}, and not ${text}`);
        });
    },
    async keys(...keys) {
      for (const key of keys) {
        await page.keyboard.press(key);
        await painted();
      }
    },
    /** Fills in the dialog that a key opens. */
    async answer(key, ...values) {
      await user.keys(key);
      for (const [at, value] of values.entries())
        await page.locator("#question input").nth(at).fill(value);
      await user.keys("Enter");
      await page.waitForFunction(
        () => !document.querySelector("#question[open] #question-fault[hidden]"),
      );
    },
    async drag(from, to, button = "left") {
      await page.mouse.move(...user.at(...from));
      await page.mouse.down({ button });
      await page.mouse.move(...user.at(...to), { steps: 3 });
      await page.mouse.up({ button });
    },
    async paste(text) {
      await page.evaluate((it) => navigator.clipboard.writeText(it), text);
      await user.keys("Control+v");
    },
    /** Waits until the board has a pixel of this colour. */
    seesColour: (colour) =>
      page.waitForFunction((wanted) => {
        const canvas = document.getElementById("board");
        const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
        const abgr =
          (0xff000000 | (wanted & 0xff00) | (wanted >> 16) | ((wanted & 0xff) << 16)) >>> 0;
        return new Uint32Array(data.buffer).includes(abgr);
      }, colour),
  };
  return user;
}
