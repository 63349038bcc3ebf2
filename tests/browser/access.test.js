// What the server refuses, and what the page does without it.

import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer, request } from "node:http";
import { scenario } from "./scenario.js";
import { serve } from "./support.js";

async function statusOf(address, options, body) {
  const sent = request(address, options);
  sent.end(body);
  const [response] = await once(sent, "response");
  response.destroy();
  return response.statusCode;
}

scenario(
  "it needs the secret, its own host and its own origin",
  ["block"],
  async (_, { address }) => {
    assert.match(address, /^http:\/\/127\.0\.0\.1:\d+\/[0-9a-f]{32}\/$/);
    assert.equal(await statusOf(address, {}), 200);
    assert.equal(await statusOf(new URL("/", address), {}), 403);
    assert.equal(await statusOf(new URL("/main.js", address), {}), 403);
    assert.equal(await statusOf(address, { headers: { host: "other.example" } }), 403);
    assert.equal(await statusOf(address, { headers: { origin: "http://other.example" } }), 403);
    assert.equal(await statusOf(address, { method: "PUT" }), 405);
  },
);

scenario(
  "another page can frame it, but not send it requests",
  ["block"],
  async (user, { address }) => {
    const other = createServer((_, response) => {
      response.setHeader("content-type", "text/html").end(`<iframe src="${address}"></iframe>`);
    });
    await once(other.listen(0, "127.0.0.1"), "listening");
    const page = await user.page.context().newPage();
    await page.goto(`http://127.0.0.1:${other.address().port}/`).finally(() => other.close());
    const body = JSON.stringify({ action: "toggle", x: "9", y: "9" });
    await page.evaluate(
      ([url, body]) => fetch(url, { method: "POST", mode: "no-cors", body }),
      [`${address}do`, body],
    );
    await user.keys("n");
    await user.sees("generation", "1");
    assert.ok(await user.page.locator("#edited").isHidden());
    await page.frameLocator("iframe").locator("#generation", { hasText: "1" }).waitFor();
  },
);

scenario("what is too large is refused", ["block"], async (_, { address }) => {
  const post = (path, json) => statusOf(address + path, { method: "POST" }, JSON.stringify(json));
  assert.equal(await post("frame", { x: "0", y: "0", columns: 5000, rows: 9, scale: 0 }), 400);
  const window = { x: "0", y: "0", width: "9", height: "9" };
  assert.equal(await post("save", { format: "png", ...window, size: 5000 }), 400);
  const upload = Buffer.alloc(2 ** 28 + 1);
  assert.equal(await statusOf(`${address}upload`, { method: "POST" }, upload), 413);
});

scenario("a port that is taken is named", ["block"], async (_, { address }) => {
  const { port } = new URL(address);
  await assert.rejects(serve("--port", port), new RegExp(`cannot listen on port ${port}`));
});

scenario(
  "the page says when the server is lost, and goes on if it returns",
  ["block"],
  async (user, server) => {
    const lost = user.page.locator("#lost");
    await user.page.route("**/*", (route) => route.abort());
    await lost.waitFor();
    await user.page.unrouteAll();
    await lost.waitFor({ state: "hidden" });
    await user.keys("n");
    await user.sees("generation", "1");
    await server.stop();
    await lost.waitFor();
    await user.keys("n", "f", "i");
    await user.sees("population", "4");
  },
);
