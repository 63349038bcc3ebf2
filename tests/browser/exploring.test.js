// Watching, finding one's way, and asking.

import assert from "node:assert/strict";
import { scenario } from "./scenario.js";

const LIVE = 0xb8ffe0;

scenario("a first visit opens on the gallery, from which a pattern plays", [], async (user) => {
  await user.page.getByRole("button", { name: /^pulsar/ }).click();
  await user.sees("population", "48");
  await user.seesColour(LIVE);
  await user.keys("Space");
  await user.sees("chart-caption", /48 to 72 cells/);
  await user.keys("Space", "r");
  await user.sees("generation", "0");
});

scenario("a pattern from the gallery is kept in view as it grows", [], async (user) => {
  await user.page.getByRole("button", { name: /^acorn/ }).click();
  await user.page
    .locator("[data-command=keepFitting][aria-pressed=true]")
    .waitFor({ state: "attached" });
  await user.answer("g", "5000");
  await user.sees("scale", /^A cell is [1-3](\.\d)? px/);
});

scenario("it steps, goes back, and changes its speed", ["glider"], async (user) => {
  await user.keys("n", "]", "]", "n");
  await user.sees("generation", "5");
  await user.keys("b");
  await user.sees("generation", "1");
  await user.page.locator("#speed").fill("0");
  await user.sees("speed-text", "1 a second");
  await user.page.locator("#speed").press("End");
  await user.page.locator("#play").click();
  await user.sees("generation", /^(32|64|128|256|512)$/);
});

scenario("figures are exact far out, and bad ones are explained", ["gosper-gun"], async (user) => {
  await user.answer("g", "soon");
  await user.sees("question-fault", /whole number/);
  await user.keys("Escape");
  await user.answer("g", "1e18");
  await user.sees("population", "166,666,666,666,666,713");
  await user.answer("p", "2^100", "-7");
  await user.sees("pointer", /^x 1,267,650,600,228,229,401,496,703,205,376\s+y\s-7$/);
  await user.keys("Shift+ArrowRight");
  await user.sees("pointer", /205,377\s/);
  await user.page.locator("#hint").click();
  await user.sees("label", "glider: spaceship, c/4 diagonal");
  await user.keys("Shift+F");
  await user.sees("pointer", /^x \d\d\s/);
  await user.answer("g", "40");
  await user.sees("generation", "40");
  await user.answer("g", "-10");
  await user.sees("population", "41");
});

scenario("zooming in on a thin line ends on its cells", ["gosper-gun"], async (user) => {
  await user.answer("g", "1e18");
  await user.sees("generation", /,000$/);
  await user.keys("f");
  await user.sees("scale", /^A dot is 2\D+ cells wide$/);
  await user.page.mouse.move(...user.at(110, 90));
  while (!/A cell is 64/.test(await user.text("scale"))) {
    await user.page.mouse.wheel(0, -200);
    await user.page.waitForTimeout(30);
  }
  await user.seesColour(LIVE);
  assert.ok(await user.page.locator("#hint").isHidden());
});

scenario("the board follows a drag and a pinch", ["block"], async (user) => {
  await user.drag([8, 8], [168, 88]);
  await user.sees("pointer", /^x 1\s+y\s1$/);
  await user.sees("label", "block: still life");
  const touch = await user.page.context().newCDPSession(user.page);
  const fingers = (type, gap) => {
    const touchPoints = [-gap, gap].map((dx) => user.at(dx, 0)).map(([x, y]) => ({ x, y }));
    return touch.send("Input.dispatchTouchEvent", { type, touchPoints });
  };
  await fingers("touchStart", 50);
  await fingers("touchMove", 100);
  await user.sees("scale", "A cell is 32 px wide");
});

scenario("the camera follows a ship", ["lwss"], async (user) => {
  await user.keys("w");
  await user.sees("task", /Following the lightweight spaceship/);
  await user.answer("g", "2e30");
  await user.sees("pointer", /^x -?(999,999,999,999,999|1,000,000,000,000,000),/);
  await user.keys("Shift+ArrowDown");
  await user.sees("label", /^lightweight spaceship/);
});

scenario("the pattern or a selection is identified", ["gosper-gun"], async (user) => {
  await user.keys("i");
  await user.sees("answer-text", /^Gun of period 30/);
  await user.keys("s");
  await user.drag([-310, -100], [-240, 60]);
  await user.keys("i");
  await user.sees("answer-text", /^Still life\.\s+name +block/);
});

scenario("a long jump can be watched and stopped", ["soup:1024x1024:7"], async (user) => {
  await user.answer("u", "B2/S:T1024,1024");
  await user.answer("g", "1e15");
  await user.sees("target", /1\.00e15/);
  await user.sees("generation", /^[1-9]/);
  await user.keys("Space");
  await user.page.locator("#target").waitFor({ state: "hidden" });
});

scenario("both themes are drawn, and a narrow window fits", ["block"], async (user) => {
  await user.keys("l");
  await user.seesColour(0x0b2a4a);
  await user.page.setViewportSize({ width: 360, height: 640 });
  await user.painted();
  assert.ok(await user.page.evaluate(() => document.documentElement.scrollWidth <= innerWidth));
  assert.ok((await user.page.locator("#board").boundingBox()).height > 250);
});
