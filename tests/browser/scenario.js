// A test with a server and a page of its own.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { launch, serve, visit } from "./support.js";

const browser = await launch();
after(() => browser.close());

export function scenario(name, words, play) {
  test(name, { timeout: 120_000 }, async (context) => {
    const server = await serve(...words);
    context.after(() => server.stop());
    const user = await visit(browser, server.address);
    context.after(() => user.page.context().close());
    await play(user, server);
    assert.deepEqual(user.faults, []);
  });
}
