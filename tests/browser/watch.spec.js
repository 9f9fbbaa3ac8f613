// Watching: links, the lobby, the link that follows a player, and the bot.

import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { button, expect, expectBoard, gameId, part, press, ROOT, test } from "./support.js";

async function link(page, name) {
  await button(page, "Share").click();
  const url = await page.getByRole("textbox", { name }).inputValue();
  await button(page, "Close").click();
  return url;
}

test("a watcher sees the name, moves, undos and presence, drags back, and rejoins", async ({
  page,
  server,
  play,
  stranger,
}) => {
  const { id, cells } = await play({ seed: "42", name: "<img src=x>" });
  await stranger.goto(await link(page, "Watch link"));
  await expect(stranger.getByRole("heading")).toHaveText("<img src=x>");
  await expect(part(stranger, "subtitle")).toContainText("Playing now");
  await expect(part(page, "watchers")).toHaveText("1 watching");
  await press(page, "LURu");
  await expect(part(stranger, "lastMove")).toHaveText("Undo");
  await expectBoard(stranger, (await server.api(`games/${id}`)).cells);

  await stranger.getByRole("slider").fill("0");
  await press(page, "RD");
  await expect(part(stranger, "length")).toHaveText("/ 4");
  await expectBoard(stranger, cells);
  await button(stranger, "Live").click();
  await expectBoard(stranger, "0001000000030011");

  // The same ply is another board after an undo and another move.
  const slider = stranger.getByRole("slider");
  await slider.fill("3");
  await Promise.all([stranger.waitForResponse("**/storyboard"), slider.hover()]);
  await press(page, "uu");
  await expect(part(stranger, "length")).toHaveText("/ 2");
  await press(page, "DL");
  await expect(part(stranger, "length")).toHaveText("/ 4");
  await expect.poll(async () => (await server.api(`games/${id}/replay.json`)).moves).toBe("LUDL");
  await slider.fill("3");
  await expectBoard(stranger, (await server.api(`games/${id}?at=3`)).cells);
  const { cells: last } = await server.api(`games/${id}`);
  const { width } = await slider.boundingBox();
  await slider.click({ position: { x: width - 4, y: 20 } });
  await expectBoard(stranger, last);
  await page.goto("about:blank");
  await expect(part(stranger, "subtitle")).toContainText("Player away");
});

test("my own watch link only watches", async ({ page, play }) => {
  await play();
  const tab = await page.context().newPage();
  await tab.goto(await link(page, "Watch link"));
  await expect(part(page, "watchers")).toHaveText("1 watching");
  await press(page, "LURD");
  await expectBoard(tab, "0001000000030011");
});

test("the overlay follows me through New game, on a transparent page", async ({
  page,
  server,
  play,
  stranger,
}) => {
  const first = await play();
  await stranger.emulateMedia({ colorScheme: "dark" });
  await stranger.goto(await link(page, "Overlay link"));
  await expectBoard(stranger, first.cells);
  await expect(stranger.getByRole("button")).toHaveCount(0);
  await expect(stranger.locator("body")).toHaveCSS("background-color", "rgba(0, 0, 0, 0)");
  await press(page, "n");
  await expect.poll(() => gameId(page)).not.toBe(first.id);
  await expectBoard(stranger, (await server.api(`games/${gameId(page)}`)).cells);
});

test("the lobby shows a game, moving, once it is made public", async ({
  page,
  server,
  play,
  stranger,
}) => {
  await play();
  await stranger.goto(`${server.url}/#/watch`);
  await expect(part(stranger, "empty")).toBeVisible();
  await button(page, "Share").click();
  await page.getByRole("checkbox", { name: "Public" }).check();
  await button(page, "Close").click();
  await expect(part(stranger, "score")).toHaveText("0");
  await press(page, "LURD");
  await expect(part(stranger, "score")).toHaveText("12");
  await part(stranger, "link").click();
  await expectBoard(stranger, "0001000000030011");
});

test("sharing on the network shows a QR code, and links then use that address", async ({
  page,
  server,
  play,
  stranger,
}) => {
  const { cells } = await play();
  await button(page, "Share").click();
  await page.getByRole("checkbox", { name: "Share on this network" }).check();
  await expect
    .poll(() => page.getByRole("img", { name: "QR code" }).evaluate((image) => image.naturalWidth))
    .toBeGreaterThan(0);
  const { link_base } = await server.api("me");
  expect(new URL(link_base).port).not.toBe(server.port);
  await expect(page.getByRole("textbox", { name: "Watch link" })).toHaveValue(
    new RegExp(`^${link_base}#/g/`),
  );
  const link = new URL(await page.getByRole("textbox", { name: "Follow link" }).inputValue());
  await stranger.goto(Object.assign(link, { hostname: "127.0.0.1" }).href);
  await expectBoard(stranger, cells);
});

test("Watch the bot starts a live game, labelled as a bot's", async ({ page, server, visit }) => {
  await visit("watch");
  await page.getByLabel("Speed").selectOption("30");
  await button(page, "Watch the bot").click();
  await expect(page.getByRole("heading")).toHaveText("Bot");
  await expect(part(page, "length")).toHaveText(/\d\d/);
  expect(await server.api("stats")).toEqual([]);
});

test("the bot in the protocol page plays a game to its end", async ({ server, folder }) => {
  const [, source] = readFileSync(join(ROOT, "docs/protocol.md"), "utf8").match(/```js\n(.*?)```/s);
  const output = execFileSync(
    process.execPath,
    ["--experimental-websocket", "--input-type=module", "-", server.url],
    { input: source, cwd: folder, encoding: "utf8" },
  );
  const [, id, score] = output.match(/#\/g\/(\w+).*?(\d+) points/s);
  expect(await server.api(`games/${id}`)).toMatchObject({ over: true, score: Number(score) });
});
