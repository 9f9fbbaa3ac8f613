// When the server is down, slow or cannot write, and when a player presses twice or goes back.

import { writeFileSync } from "node:fs";
import { join } from "node:path";
import {
  button,
  choose,
  expect,
  expectBoard,
  gameId,
  inSettings,
  part,
  press,
  savedMoves,
  tab,
  test,
} from "./support.js";

const END = "0001000000030011";

test("a screen that needs the server has Retry, and also retries by itself", async ({
  page,
  server,
  play,
}) => {
  await play();
  await tab(page, "Watch").click();
  await expect(button(page, "Watch the bot")).toBeVisible();
  await tab(page, "Play").click();
  await expect(part(page, "moves")).toBeVisible();
  await server.kill();
  await tab(page, "Watch").click();
  await expect(page.locator(".message")).toContainText("The server cannot be reached.");
  await button(page, "Retry").click();
  await expect(button(page, "Retry")).toBeVisible();
  await server.start();
  await expect(button(page, "Watch the bot")).toBeVisible();
});

test("a screen whose code could not be fetched comes once the server is back", async ({
  page,
  server,
  play,
}) => {
  await play();
  await server.kill();
  await tab(page, "Library").click();
  await expect(button(page, "Retry")).toBeVisible();
  await server.start();
  await expect(part(page, "count")).toHaveText("1–1 of 1");
});

test("in an outage no websocket is tried until /healthz answers", async ({
  page,
  server,
  play,
}) => {
  const { id } = await play({ seed: "42", public: true });
  await expect.poll(() => server.api("lobby")).toMatchObject([{ id, playing: true }]);
  await press(page, "LU");
  await savedMoves(page, server, 2);
  await page.evaluate(() => {
    const [Real, fetch] = [WebSocket, window.fetch];
    window.tried = { sockets: 0, probes: 0 };
    window.WebSocket = new Proxy(Real, {
      construct: (_, [url]) => ++tried.sockets && new Real(url),
    });
    window.fetch = (url, options) => {
      if (url.endsWith("healthz")) tried.probes++;
      return fetch(url, options);
    };
  });
  await server.kill();
  await expect.poll(() => page.evaluate(() => tried.probes)).toBeGreaterThan(4);
  expect(await page.evaluate(() => tried.sockets)).toBe(0);
  await press(page, "RD");
  await server.start();
  expect(await savedMoves(page, server, 4)).toBe("LURD");
  await expect.poll(() => page.evaluate(() => tried.sockets)).toBe(1);
});

test("on a stalled server a new game shows that it is busy, and then begins on the device", async ({
  page,
  server,
  play,
}) => {
  const { id } = await play();
  await button(page, "New game").click();
  await page.getByLabel("Seed").fill("42");
  await page.waitForLoadState("networkidle");
  await server.pause();
  await button(page, "Start").click();
  await expect(button(page, "Start")).toHaveAttribute("aria-busy", "true");
  await expect(part(page, "saved")).toHaveText("Saved on this device");
  await press(page, "LURD");
  server.resume();
  expect(await savedMoves(page, server, 4)).toBe("LURD");
  expect(gameId(page)).not.toBe(id);
});

test("a double click is one action", async ({ page, server, visit, link }) => {
  const { id } = await server.api("replays", { tilefold: 1, seed: "42", moves: "LURD" });
  const count = async (origin) => (await server.api(`games?origin=${origin}`)).total;
  await visit("library");
  await page.goto(`${link.url}/#/g/${id}/2`);
  await expect(button(page, "Share or save")).toBeVisible();
  link.delay = 100;
  await choose(page, "Share", "dblclick");
  await button(page, "Close").click();
  await choose(page, "Play from here", "dblclick");
  await expect(part(page, "subtitle")).toHaveText("From a position");
  await expect(page.getByRole("dialog")).toHaveCount(0);
  await tab(page, "Watch").click();
  await button(page, "Watch the bot").dblclick();
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("Bot");
  expect([await count("fork"), await count("bot")]).toEqual([1, 1]);
});

test("the second click of a double click does not press what the first one opened", async ({
  page,
  server,
  play,
  browserName,
}) => {
  test.skip(browserName === "firefox", "its driver sends a double click as two first clicks");
  await page.setViewportSize({ width: 375, height: 553 });
  await play();
  // The dialog's code is fetched first, and its Start is stretched to lie under the pointer.
  await button(page, "New game").click();
  await button(page, "Cancel").click();
  await page.evaluate(() =>
    document.styleSheets[0].insertRule("[type=submit] { position: fixed; inset: 0 }"),
  );
  await button(page, "New game").dblclick({ delay: 60 });
  await expect(button(page, "Start")).not.toHaveAttribute("aria-busy");
  await page.keyboard.press("Escape");
  await press(page, "LURD");
  await savedMoves(page, server, 4);
  expect((await server.api("games")).total).toBe(1);
});

test("Back closes a dialog and leaves the screen, and goes back once none is open", async ({
  page,
  server,
  visit,
}) => {
  const { id, cells } = await server.api("games", {});
  const back = () => page.evaluate(() => history.back());
  await visit("library");
  await expect(part(page, "count")).toBeVisible();
  await page.evaluate((id) => location.assign(`#/g/${id}`), id);
  await button(page, "New game").click();
  await expect(page.getByRole("dialog")).toBeVisible();
  await back();
  await expect(page.getByRole("dialog")).toBeHidden();
  await expectBoard(page, cells);
  await inSettings(page, () => {});
  await back();
  await expect(part(page, "count")).toBeVisible();
});

test("an unknown address says so, and starts no game", async ({ page, server, visit }) => {
  await visit("nowhere");
  await expect(page.locator(".message")).toContainText("There is no page at this address.");
  expect((await server.api("games")).total).toBe(0);
});

test("when writes fail it says why, and play goes on on the device", async ({
  page,
  server,
  play,
}) => {
  await play();
  await press(page, "LU");
  await savedMoves(page, server, 2);
  server.limitFiles(true);
  await press(page, "R");
  await expect(page.locator(".notice")).toContainText("kept on this device");
  await expect(part(page, "readOnly")).toContainText("Nothing can be saved");
  await press(page, "D");
  await expectBoard(page, END);
  server.limitFiles(false);
  await savedMoves(page, server, 4);
  await expect(part(page, "readOnly")).toBeHidden();
});

test("a repair says what came back and what did not, until it is dismissed", async ({
  page,
  server,
  visit,
  player,
}) => {
  const safe = await player({ seed: "42" });
  await safe.play("LURD");
  await server.kill("SIGTERM");
  await server.start();
  await (await player({ seed: "1" })).play("LURD");
  await server.kill();
  writeFileSync(join(server.data, "games/db"), "");
  await server.start();
  await visit(`g/${safe.id}`);
  await expectBoard(page, END);
  await button(page, "Details").click();
  const dialog = page.getByRole("dialog", { name: "The data folder was repaired" });
  await expect(dialog).toContainText("1 game came back whole.");
  await expect(dialog).toContainText(/missing/);
  await expect(dialog).toContainText(join(server.data, "damaged-"));
  await button(page, "Dismiss").click();
  await expect(part(page, "repaired")).toBeHidden();
  expect((await server.api("me")).repair).toBeNull();
});

test.describe("in Chinese", () => {
  test.use({ locale: "zh-CN" });

  test("a bad seed, file or link gets a short sentence", async ({ page, visit, play }) => {
    const { id } = await play();
    await button(page, "新游戏").click();
    await page.getByLabel("种子").fill("9".repeat(24));
    await button(page, "开始").click();
    await expect(page.getByRole("alert")).toHaveText("种子须为不超过 19 位的整数，例如 42。");
    await button(page, "取消").click();
    for (const [route, said] of [
      [`new?seed=${"9".repeat(24)}`, "种子须为不超过 19 位的整数，例如 42。"],
      [`g/${id}x`, "没有这一局。链接可能有误。"],
      ["new?size=9x9", "棋盘的行数和列数须在 2 到 8 之间。"],
      ["new?size=2x2&start=111", "该棋盘需要 4 格，而不是 3 格。"],
    ]) {
      await visit(route);
      await expect(part(page, "text")).toHaveText(said);
    }
    await visit(`g/${id}.`);
    await expect(page.getByRole("grid")).toBeVisible();
    await visit("library");
    await button(page, "导入…").click();
    await page
      .locator("[name=files]")
      .setInputFiles({ name: "x", mimeType: "text/plain", buffer: Buffer.from("hello there") });
    await expect(page.getByRole("dialog")).toContainText("x：Tilefold 无法读取此回放。");
    await button(page, "关闭").click();

    await tab(page, "观战").click();
    await page.getByLabel("打开好友的链接").fill(`${new URL(page.url()).origin}/#/g/${id}?watch。`);
    await page.keyboard.press("Enter");
    await expect(page.getByRole("slider")).toBeVisible();
  });
});

test("a language that cannot be fetched says so, and comes once the server is back", async ({
  page,
  server,
  play,
}) => {
  await play();
  await button(page, "Settings").click();
  await expect(page.getByLabel("Language")).toBeVisible();
  await server.kill();
  await page.getByLabel("Language").selectOption("zh");
  await expect(page.getByRole("alert")).toHaveText("The server cannot be reached.");
  await server.start();
  await expect(part(page, "title")).toHaveText("经典 4×4");
});
