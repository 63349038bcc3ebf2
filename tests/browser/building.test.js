// Editing, opening and saving.

import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { scenario } from "./scenario.js";

const copied = async (user) => {
  await user.keys("Control+c");
  await user.sees("notice", "Copied as RLE.");
  await user.page.evaluate(() => (document.getElementById("notice").textContent = ""));
  return user.page.evaluate(() => navigator.clipboard.readText());
};

async function drop(user, name, text) {
  const dataTransfer = await user.page.evaluateHandle(
    ([name, text]) => {
      const data = new DataTransfer();
      data.items.add(new File([text], name));
      return data;
    },
    [name, text],
  );
  await user.page.dispatchEvent("#board", "drop", { dataTransfer });
}

async function saved(user, format) {
  await user.keys("Control+s");
  await user.page.locator("#question select").selectOption(format);
  const download = user.page.waitForEvent("download");
  await user.page.locator("#question-submit").click();
  return readFile(await (await download).path(), "latin1");
}

scenario("strokes are drawn, erased, undone and redone", ["block"], async (user) => {
  await user.keys("d");
  await user.drag([8, 104], [72, 104]);
  await user.sees("population", "9");
  await user.keys("e");
  await user.drag([-40, 104], [24, 104]);
  await user.sees("population", "7");
  await user.keys("Control+z", "Control+z");
  await user.sees("population", "4");
  await user.keys("Control+Shift+Z");
  await user.sees("population", "9");
});

scenario("a selection is copied, turned, moved, cut and pasted", ["glider"], async (user) => {
  await user.keys("Control+a");
  await user.sees("selection", "3 × 3");
  assert.match(await copied(user), /rule = B3\/S23\nbo\$2bo\$3o!/);
  await user.keys("t", "s");
  assert.match(await copied(user), /\no\$obo\$2o!/);
  await user.drag([0, 0], [160, 0]);
  await user.sees("label", /^glider/);
  await user.keys("Control+x");
  await user.sees("population", "0");
  await user.keys("Control+v");
  await user.sees("task", /put it down/);
  await user.keys("Enter");
  await user.sees("population", "5");
});

scenario("RLE from a forum post is turned and put down", ["block"], async (user) => {
  await user.paste(
    "Code: Select all\r\n\r\nx = 3, y = 1, rule = B3/S23\r\n3o!\r\nWhat do you think?",
  );
  await user.sees("task", /put it down/);
  await user.keys("t");
  await user.page.mouse.click(...user.at(88, 8));
  await user.sees("population", "7");
  await user.keys("Control+a");
  await user.sees("selection", "7 × 3");
  await user.paste("try bo$2bo$3o! ok");
  await user.sees("task", /put it down/);
  await user.page.mouse.click(...user.at(0, 160));
  await user.sees("population", "12");
  await user.paste("no such thing");
  await user.sees("notice", /no pattern/);
});

scenario("everything can be done by keys alone", ["block"], async (user) => {
  await user.answer("p", "20", "0");
  await user.keys("d", "Enter", "Shift+ArrowRight", "Enter", "Shift+ArrowRight", "Enter");
  await user.sees("label", "blinker: oscillator of period 2");
  await user.keys("s", "Enter", "Shift+ArrowLeft", "Enter", "Delete");
  await user.sees("population", "5");
  await user.keys("ArrowDown", "o");
  await user.page.locator("#library[open]").waitFor();
  await user.page.keyboard.type("long boat\n");
  await user.sees("task", /put it down/);
  await user.keys("Enter");
  await user.sees("label", "long boat: still life");
  await user.page.getByRole("button", { name: "Run", exact: true }).press("Enter");
  await user.painted();
  await user.keys("ArrowDown", "Enter");
  await user.sees("generation", "1");
});

scenario("a dropped file shows its layers, and its words stay text", ["block"], async (user) => {
  const words = "<img src=x onerror=alert(1)>";
  await drop(user, "ünï.rle", `#C ${words}\nx = 5, y = 2, rule = LifeHistory\n2A2.D$2A2.B!`);
  await user.sees("name", "ünï");
  assert.equal(await user.text("comments"), words);
  await user.seesColour(0xf03a3a);
  await drop(user, "bad.rle", "x = 3, y = 1\n3o?!");
  await user.sees("notice", /line 2/i);
  await user.keys("h");
  await user.page.locator("#legend").waitFor({ state: "hidden" });
});

scenario("the rule is changed, and the result saved in each format", ["blinker"], async (user) => {
  await user.answer("u", "B9");
  await user.sees("question-fault", /B9/);
  await user.keys("Escape");
  await user.answer("u", "HighLife");
  await user.sees("edited", "unsaved edits");
  const starts = {
    rle: /B36\/S23\n3o!/,
    mc: /^\[M2\]/,
    cells: /OOO/,
    lif: /^#Life 1\.06/,
    json: /\[1, ?1, ?1\]/,
    csv: /^1,1,1/,
    npy: /NUMPY/,
    png: /^.PNG/,
    svg: /<svg/,
  };
  for (const [format, start] of Object.entries(starts))
    assert.match(await saved(user, format), start);
  assert.ok(await user.page.locator("#edited").isHidden());
});

scenario(
  "edits outlast a reload, a new pattern and one Ctrl-C",
  ["block"],
  async (user, server) => {
    await user.answer("p", "50", "60");
    await user.keys("d", "Enter");
    await user.sees("population", "5");
    await user.page.reload();
    await user.ready();
    await user.sees("population", "5");
    await user.sees("pointer", /^x 50\s+y\s60$/);
    await drop(user, "other.rle", "3o!");
    await user.sees("notice", /Undo/);
    await user.keys("Control+z");
    await user.sees("population", "5");
    server.child.kill("SIGINT");
    await server.complaints.next();
    assert.match((await server.complaints.next()).value, /unsaved edits/);
    assert.match(await saved(user, "rle"), /x = 51, y = 61/);
    server.child.kill("SIGINT");
    assert.equal((await server.ended)[0], 130);
  },
);
