// The coach and the file formats, as the page runs them itself.

import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { test } from "./static-host.js";
import {
  button,
  choose,
  expect,
  gameId,
  inSettings,
  part,
  press,
  ROOT,
  savedMoves,
  tab,
  tilefold,
} from "./support.js";

const SHORT = { tilefold: 1, seed: "42", moves: "LURD".repeat(5), title: "</script> 棋" };
const CALM = "9630752143002001";
const DRILL = "drill?cells=a987345633000000&held=0,1,2,3,4,5,6,7";

/** Runs in the page: the device's own answer to a request, as text with a character for each byte. */
async function askDevice([path, body]) {
  const icon = document.querySelector("[rel=icon]").href;
  const { answer } = await import(new URL("device/routes.js", icon));
  try {
    const response = await answer(path, body ? { method: "POST", body: JSON.stringify(body) } : {});
    const bytes = new Uint8Array(await response.arrayBuffer());
    const text = Array.from(bytes, (byte) => String.fromCharCode(byte)).join("");
    return { text, file: response.headers.get("content-disposition") };
  } catch ({ code, reason, message }) {
    return { text: JSON.stringify({ code, message, reason }), file: null };
  }
}

async function askServer(server, [path, body]) {
  const response = await fetch(`${server.url}/api/${path}`, {
    ...(body && { method: "POST", body: JSON.stringify(body) }),
    headers: { authorization: `Bearer ${server.key}` },
  });
  const text = Buffer.from(await response.arrayBuffer()).toString("latin1");
  return { text, file: response.headers.get("content-disposition") };
}

/** Logarithms may differ in their last bit between a system's library and WebAssembly's. */
const rounded = (_, value) => (typeof value === "number" ? Number(value.toFixed(5)) : value);

/** The last line of the answer, once no table is being solved for it. */
async function settled(ask) {
  for (;;) {
    const answer = JSON.parse((await ask()).text.trim().split("\n").pop(), rounded);
    if (!answer.solving) return answer;
  }
}

/** Changes the screen without loading the page again. */
const go = (page, route) => page.evaluate((route) => location.assign(`#/${route}`), route);

/** Has the device hold a game of the server's. */
async function holding(page, server, visit, replay) {
  const { id } = await server.api("replays", replay);
  await visit(`g/${id}/0`);
  await expect
    .poll(async () => (await page.evaluate(askDevice, [`games/${id}`])).text)
    .toContain(id);
  return id;
}

test("the page lists the coach's files as they are", () => {
  const folder = join(ROOT, "crates/coach");
  const names = readdirSync(folder).filter((name) => name.endsWith(".bin"));
  const source = readFileSync(join(ROOT, "ui/device/heavy.js"), "utf8");
  expect(JSON.parse(source.match(/WEIGHTS = (\{.*?\})/s)[1].replace(/,\s*}/, "}"))).toEqual(
    Object.fromEntries(names.map((name) => [name, statSync(join(folder, name)).size])),
  );
});

test("the worker gives the native coach's answers", async ({ page, server, visit }) => {
  const id = await holding(page, server, visit, SHORT);
  for (const request of [
    ["advice", { cells: CALM }],
    ["advice", { cells: "cba2567645431121" }],
    ["advice", { cells: "765412300110", size: "3x4" }],
    ["advice", { cells: "1230021000100000000100000", rules: "double" }],
    ["advice", { cells: "121003", size: "2x3" }],
    ["advice", { cells: "eda1cb9187611111", held: [0, 1, 2, 4, 5, 6, 8, 9] }],
    ["advice", { cells: "1234" }],
    ["advice/lines", { cells: "cba2567645431121", dir: "R" }],
    ["drills/advice", { drill: { cells: CALM, goal: { tile: 1024 } }, cells: CALM, ply: 0 }],
    [`games/${id}/habit`],
    ["drills/coach", { cells: "3300", size: "2x2", goal: { tile: 32 } }],
    ["boards", { text: "112f234f567fffff" }],
    ["moves", { cells: "1100000000000002", dir: "L", seed: "7" }],
    [`games/${id}/analysis?from=3`, {}],
    [`games/${id}/analysis/stored`],
  ]) {
    const [own, native] = await Promise.all([
      settled(() => page.evaluate(askDevice, request)),
      settled(() => askServer(server, request)),
    ]);
    expect(own, JSON.stringify(request)).toEqual(native);
  }
});

test("the worker writes the server's files, and needs no weights for it", async ({
  page,
  server,
  visit,
}) => {
  const fetched = [];
  page.on("request", (request) => fetched.push(request.url()));
  const notes = [{ ply: 3, text: "<b>角</b>", bookmark: true }];
  const id = await holding(page, server, visit, { ...SHORT, notes });
  for (const request of [
    ...["tfold", "json", "vrs", "html?theme=original"].map((end) => [`games/${id}/replay.${end}`]),
    ["archives", { games: [id, id], utc_offset: 480 }],
    ["replays/preview", SHORT],
    ["replays/preview", { ...SHORT, size: "1x1" }],
  ]) {
    const { text, file } = await askServer(server, request);
    await expect.poll(() => page.evaluate(askDevice, request), request[0]).toEqual({ text, file });
  }
  expect(fetched.filter((url) => url.includes("weights"))).toEqual([]);
});

test("with the server gone, the coach that was fetched works, and its results go up later", async ({
  page,
  server,
  play,
  folder,
  browserName,
}) => {
  test.skip(browserName === "firefox", "its driver reports no download of a blob");
  // As on plain HTTP, where only the browser's cache keeps files.
  await page.addInitScript(() => delete Navigator.prototype.serviceWorker);
  const { id } = await play({});
  await press(page, "LURD");
  await expect(part(page, "saved")).toHaveText("Saved");
  await inSettings(page, async (dialog) => {
    await dialog.getByRole("button", { name: /Download the coach .*\d MB/ }).click();
    await expect(part(page, "coach")).toContainText("The coach is on this device");
  });
  await server.kill();

  await button(page, "Hint").click();
  await expect(page.locator(".hint")).toBeVisible();

  await go(page, "board?cells=eda1cb9187611111&held=0,1,2,4,5,6,8,9");
  await expect(part(page, "chancesOf")).toContainText("exact");

  await go(page, "lesson");
  await expect(part(page, "status")).toContainText("left arrow key");
  await press(page, "L");
  await expect(part(page, "status")).toContainText("That made a 4.");

  await go(page, DRILL);
  await expect(part(page, "rival")).toContainText("Perfect play");
  await press(page, "D");
  await expect(part(page, "mine")).toContainText("0 of 1");
  await press(page, ["n", "U"]);
  await expect(part(page, "mine")).toContainText("1 of 2");
  await tab(page, "Study").click();
  await expect(page.getByText("Your puzzles are on the server")).toBeVisible();
  await expect(part(page, "own")).toContainText("50%");

  await page.evaluate((text) => {
    const event = new Event("paste", { bubbles: true, cancelable: true });
    event.clipboardData = { files: [], getData: () => text };
    document.body.dispatchEvent(event);
  }, JSON.stringify(SHORT));
  await expect(part(page, "preview")).toContainText("20 moves");
  await button(page, "Import").click();
  await expect(part(page, "length")).toHaveText("/ 20");
  await button(page, "Analyse").click();
  await expect(part(page, "accuracy")).toBeVisible();
  await choose(page, "Export");
  await expect(part(page, "gif")).toContainText("That needs the Tilefold app, or a server.");
  const download = page.waitForEvent("download");
  await button(page, "Save").click();
  await (await download).saveAs(join(folder, "game.tfold"));
  expect(tilefold("verify", join(folder, "game.tfold"))).toContain("20 moves");

  await server.start();
  await expect(async () => {
    expect((await server.api("drills")).drills).toMatchObject([{ attempts: 2, successes: 1 }]);
    expect((await server.api(`games/${id}`)).hints).toBe(1);
    // The replay follows its game to the id that the library gives it.
    expect((await server.api(`games/${gameId(page)}`)).title).toBe(SHORT.title);
  }).toPass();
  await expect(part(page, "length")).toHaveText("/ 20");
});

test("with no server and no coach, a hint says so and does not count", async ({
  page,
  server,
  play,
}) => {
  const { id } = await play();
  await button(page, "Hint").click();
  await expect(page.locator(".hint")).toBeVisible();
  await server.kill();
  await press(page, "L");
  await button(page, "Hint").click();
  await expect(page.locator(".toast")).toContainText("The coach is not on this device yet");
  await server.start();
  await savedMoves(page, server, 1);
  expect((await server.api(`games/${id}`)).hints).toBe(1);
});

test.describe("on the static site", () => {
  test.use({ serviceWorkers: "allow" });
  test.skip(({ browserName }) => browserName === "firefox", "one browser is enough for the site");

  test("the coach is fetched only when asked for, is kept, and makes puzzles", async ({
    page,
    host,
  }) => {
    await page.goto(host.url);
    await page.waitForFunction(() => navigator.serviceWorker.controller);
    expect(host.asked.filter((path) => path.includes("weights"))).toEqual([]);
    await inSettings(page, async (dialog) => {
      await dialog.getByRole("button", { name: "Download the coach" }).click();
      await expect(part(page, "coach")).toContainText("The coach is on this device");
    });
    host.stop();
    await page.reload();
    await expect(part(page, "moves")).toBeVisible();

    // This board is solved for points. Move 26 should go up.
    const moves = "LURDLURDLURDLRLURDLURDLRDLURD";
    const game = await page.evaluate(askDevice, ["games", { size: "2x3", seed: "5" }]);
    await go(page, `g/${JSON.parse(game.text).id}`);
    await expect(page.getByRole("gridcell")).toHaveCount(6);
    await press(page, moves);
    await expect(part(page, "notices")).toContainText("No moves left.");
    await press(page, ["p"]);
    await page.locator("[data-do=analyse]").click();
    await expect(part(page, "accuracy")).toBeVisible();
    await tab(page, "Study").click();
    await page.getByRole("link", { name: /^Solve \d puzzles?$/ }).click();
    await expect(page.getByRole("gridcell")).toHaveCount(6);
    await press(page, "L");
    await expect(part(page, "status")).toHaveText("No, Up is best.");
    await expect
      .poll(async () => JSON.parse((await page.evaluate(askDevice, ["puzzles"])).text).waiting)
      .toBe(1);
  });
});
