// The replay screen: its timeline, analysis, tried lines, notes and keys.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import {
  button,
  choose,
  expect,
  expectBoard,
  gameId,
  part,
  press,
  ROOT,
  readBoard,
  test,
  tilefold,
} from "./support.js";

const SHORT = { tilefold: 1, seed: "42", moves: "LURD" };

/** A game of moves at random, played until it was lost. */
const LOST = JSON.parse(
  readFileSync(join(ROOT, "crates/rules/tests/data/seeded.jsonl"), "utf8").split("\n")[0],
).replay;

const moveField = (page) => page.getByRole("spinbutton");
const cellsAt = async (server, id, ply) => (await server.api(`games/${id}?at=${ply}`)).cells;

async function expectMove(page, server, id, ply) {
  await expect(moveField(page)).toHaveValue(String(ply));
  await expectBoard(page, await cellsAt(server, id, ply));
}

test("M analyses, and the worst mistake leads to a line that is stored only when it is kept", async ({
  page,
  server,
  visit,
}) => {
  const { id } = await server.api("replays", LOST);
  await visit(`g/${id}/0`);
  await expect(part(page, "chancesOf")).toHaveText("The moves hardly differ here");
  await press(page, "m");
  await expect(part(page, "verdict")).toHaveText(/(mistake|blunder)\. \w+ was better/);
  await expect(part(page, "accuracy")).toBeVisible();

  // It is stored, so it is there at once.
  await page.route(/analysis(\?|$)/, (route) => route.abort());
  await page.reload();
  const { moves, turning_point } = await server.api(`games/${id}/analysis/stored`);
  const mistakes = moves.filter(({ grade }) => ["mistake", "blunder"].includes(grade));
  const [worst] = mistakes.sort((a, b) => b.cost - a.cost);
  await expect(page.locator(".mistake-row b")).toHaveText(mistakes.map(({ ply }) => `${ply}`));
  await expect(page.locator(".timeline .danger")).toBeAttached();
  for (const shown of [
    ".track",
    ".chances",
    "[data-do=list][data-arg=splits]",
    "[data-do=drawer][data-arg=out]",
  ])
    await expect(page.locator(shown)).toBeInViewport({ ratio: 1 });
  await button(page, `Turning point: ${turning_point}`).click();
  await expectMove(page, server, id, turning_point - 1);
  await page.locator(".mistake-row").first().click();
  const at = worst.ply - 1;
  await expectMove(page, server, id, at);
  await expect(part(page, "figure").filter({ hasText: "%" })).toHaveCount(
    Object.keys(worst.chances).length,
  );

  const { read: before } = await page.evaluate(readBoard);
  await page.locator(`[data-do=move][data-arg=${worst.best}]`).click();
  await expect(part(page, "lineMoves")).toContainText("1 move");
  const { read: tried } = await page.evaluate(readBoard);
  expect(tried).not.toBe(before);
  await expect(part(page, "setUp")).toHaveAttribute("href", new RegExp(`cells=${tried}&`));
  await press(page, ["Escape"]);
  await expectMove(page, server, id, at);

  // Keys that are pressed faster than the coach answers all count.
  await press(page, ["Home"]);
  await expectMove(page, server, id, 0);
  await press(page, ["t", "Space", "Space", "Space"]);
  await expect(part(page, "lineMoves")).toContainText("3 moves");
  await press(page, "u");
  await expect(part(page, "lineMoves")).toContainText("2 moves");
  const cells = (await part(page, "drill").getAttribute("href")).match(/cells=(\w+)/)[1];
  expect((await server.api("games")).total).toBe(1);
  await button(page, "Keep and play on").click();
  await expect(part(page, "moves")).toHaveText("2 moves");
  await expectBoard(page, cells);
  expect((await server.api(`games/${gameId(page)}`)).parent).toEqual({ game: id, ply: 0 });
});

test("a draft outlasts a broken analysis, and bad luck is called that", async ({
  page,
  server,
  visit,
}) => {
  await visit(`g/${(await server.importLong(200)).id}/0`);
  const breakOff = async (route) => {
    const lines = (await (await route.fetch()).text()).trim().split("\n");
    await route.fulfill({ body: `${lines.slice(0, -1).join("\n")}\n` });
  };
  await page.route("**/analysis", breakOff, { times: 1 });
  await button(page, "Analyse").click();
  await expect(part(page, "draft")).toBeVisible();
  expect(await page.locator("progress").getAttribute("max")).toBe("200");
  await button(page, "Retry").click();
  await expect(part(page, "accuracy")).toBeVisible();
  await expect(part(page, "badLuck")).toBeHidden();
  // The coach tells no danger on so large a board.
  await expect(part(page, "caption")).toHaveText("Score");

  // Either move loses.
  const doomed = { tilefold: 1, size: "2x2", start: "3450", seed: "1", moves: "R" };
  await visit(`g/${(await server.api("replays", doomed)).id}/0`);
  await expect(part(page, "length")).toHaveText("/ 1");
  await button(page, "Analyse").click();
  await expect(part(page, "badLuck")).toBeVisible();
});

test("a game in play gets no advice until it is analysed", async ({ page, player, visit }) => {
  const me = await player({ seed: "42" });
  await me.play("LURD");
  const asked = [];
  page.on("request", (request) => request.url().endsWith("/advice") && asked.push(request));
  await visit(`g/${me.id}/1`);
  await expect(part(page, "verdict")).toHaveText("Move 2 went Up.");
  await press(page, ["t", "Space", "D", "U"]);
  await expect(part(page, "lineMoves")).toContainText("2 moves");
  await expect(part(page, "figure")).toHaveText(["", "", "", ""]);
  expect(asked).toEqual([]);

  await me.play("uuuu");
  await expectBoard(page, "0010000000010000");
  await expect(button(page, "Back to the game")).toBeHidden();
});

test("the timeline is as wide as the window, and zooms until a drag reaches every move", async ({
  page,
  server,
  visit,
}) => {
  const { id } = await server.importLong(20_000);
  await visit(`g/${id}/10000`);
  const slider = page.getByRole("slider");
  const stretch = () => slider.evaluate(({ min, max }) => [Number(min), Number(max)]);
  const { x, y, width } = await slider.boundingBox();
  expect(width).toBeGreaterThan(page.viewportSize().width * 0.95);
  await slider.hover();
  await page.mouse.wheel(0, -200);
  await expect(part(page, "stretch")).toHaveText("5,000–15,000");
  await button(page, "Zoom in").click();
  await press(page, "+++");
  const [from, to] = await stretch();
  expect([from, to]).toEqual([9872, 10_128]);

  const pixelOf = (ply) => x + 8 + ((width - 16) * (ply - from)) / (to - from);
  await page.mouse.move(pixelOf(9900), y + 20);
  await page.mouse.down();
  for (const ply of [9901, 9902, 9903]) {
    await page.mouse.move(pixelOf(ply), y + 20);
    await expectMove(page, server, id, ply);
  }
  await page.mouse.up();
  await press(page, ["End"]);
  await expect.poll(stretch).toEqual([19_744, 20_000]);
  await press(page, "-----");
  expect(await stretch()).toEqual([0, 20_000]);
});

test("a title, a note and a bookmark are saved through an outage, shown to others and exported", async ({
  page,
  server,
  visit,
  stranger,
  folder,
}) => {
  const { id } = await server.api("replays", SHORT);
  const text = "<b>Why</b> was 向上 bad?";
  await visit(`g/${id}/2`);
  await button(page, "Change the title").click();
  await page.getByLabel("Title", { exact: true }).fill("<i>Mine");
  await press(page, ["Enter"]);
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("<i>Mine");
  await expect(part(page, "caption")).toContainText("<i>Mine");

  await expect(page.getByRole("textbox")).toBeHidden();
  await press(page, "n");
  await expect(page.getByRole("textbox")).toBeEditable();
  await server.kill();
  await page.keyboard.type(text);
  await press(page, ["Escape", "End", "b"]);
  await expect(page.locator(".timeline .pin")).toHaveCount(2);
  await server.start();
  await expect
    .poll(async () => (await server.api(`games/${id}/notes`)).notes)
    .toMatchObject([
      { ply: 2, text, bookmark: false },
      { ply: 4, text: "", bookmark: true },
    ]);

  await server.api(`games/${id}`, { share_notes: true }, "PATCH");
  await stranger.goto(`${server.url}/#/g/${id}/0`);
  await expect(stranger.locator(".timeline .pin")).toHaveCount(2);
  await press(stranger, "]");
  await expect(part(stranger, "written")).toHaveText(text);
  await expect(stranger.getByRole("textbox")).toBeHidden();

  const file = join(folder, "game.html");
  tilefold("export", id, file, "--data", server.data);
  await page.goto(`file://${file}`);
  await expect(page.getByRole("heading")).toContainText("<i>Mine");
  await button(page, `Move 2: ${text}`).click();
  await expect(page.getByRole("paragraph")).toHaveText(text);
});

test("a slow or failed frame never puts a board under another move's number", async ({
  page,
  server,
  visit,
}) => {
  const { id } = await server.importLong(1000);
  const held = [];
  await page.route("**/log", (route) => route.abort());
  await page.route(/frames\?from=[57]00&/, (route) => held.push(route));
  const answer = async (how) => {
    await expect.poll(() => held.length).toBe(1);
    await held.pop()[how]();
  };
  await visit(`g/${id}/500`);
  await answer("abort");
  await expect(button(page, "Retry")).toBeVisible();
  await expect(page.getByRole("grid")).toBeHidden();
  await answer("continue");
  await expectMove(page, server, id, 500);

  await moveField(page).fill("700");
  await press(page, ["Enter"]);
  await expectMove(page, server, id, 500);
  await answer("abort");
  await expect(page.locator(".toast")).toContainText("cannot be reached");
  await expect(page.getByRole("slider")).toHaveValue("500");
  await expect(page).toHaveURL(/\/500$/);
});

test("keys go on working after each control, and a typed move is within the game", async ({
  page,
  server,
  visit,
}) => {
  const { id } = await server.importLong(96);
  const playing = button(page, "Play or pause");
  await visit(`g/${id}/0`);
  await moveField(page).fill("9999");
  await press(page, ["Enter"]);
  await expectMove(page, server, id, 96);
  await moveField(page).fill("9999");
  await press(page, ["Tab"]);
  await expect(moveField(page)).toHaveValue("96");
  await press(page, ["Home"]);

  await page.getByLabel("Speed").focus();
  await page.getByLabel("Speed").selectOption("1");
  await press(page, "R");
  await expectMove(page, server, id, 1);
  await expect(page.getByLabel("Speed")).toHaveValue("1");

  await page.route(/analysis(\?|$)/, () => {});
  for (const use of [
    () => button(page, "Analyse").click(),
    () => button(page, "Cancel").press("Enter"),
    () => button(page, "Analyse").press("Enter"),
    () => choose(page, "Bookmark"),
  ]) {
    await use();
    for (const pressed of ["true", "false"]) {
      await press(page, ["Space"]);
      await expect(playing).toHaveAttribute("aria-pressed", pressed);
    }
  }
});

test("playback changes the address as seldom as older WebKit needs, and pauses for an export", async ({
  page,
  server,
  visit,
}) => {
  const { id } = await server.importLong(20_000);
  await visit(`g/${id}/0`);
  await page.getByLabel("Speed").selectOption("100");
  await page.evaluate(() => {
    const replace = history.replaceState.bind(history);
    window.changes = [];
    history.replaceState = (...args) => replace(...args, changes.push(performance.now()));
  });
  await press(page, ["Space"]);
  await page.waitForFunction(() => changes.length >= 4);
  const changes = await page.evaluate(() => changes);
  expect((changes[3] - changes[0]) / 3).toBeGreaterThan(30_000 / 100);

  await choose(page, "Export");
  await page.locator("[value=png]").check();
  const request = page.waitForRequest("**/replay.png*");
  await button(page, "Save").click();
  const at = new URL((await request).url()).searchParams.get("at");
  await expect(button(page, "Play or pause")).toHaveAttribute("aria-pressed", "false");
  await expectMove(page, server, id, at);
});

test.describe("on a small phone", () => {
  test.use({ viewport: { width: 320, height: 568 }, hasTouch: true });

  test("a touch seeks, a pinch zooms, a swipe tries a move, and nothing is out of reach", async ({
    page,
    server,
    visit,
  }) => {
    const { id } = await server.importLong(2000);
    await visit(`g/${id}/0`);
    const device = await page.context().newCDPSession(page);
    const touch = async (y, ...moments) => {
      for (const [i, xs] of [...moments, []].entries()) {
        const type = i === 0 ? "touchStart" : xs.length ? "touchMove" : "touchEnd";
        const touchPoints = xs.map((x, id) => ({ x, y, id }));
        // A finger that lifts in motion flings, and Chromium spends the next tap on stopping that.
        if (type === "touchEnd" && i > 1) await page.waitForTimeout(200);
        await device.send("Input.dispatchTouchEvent", { type, touchPoints });
      }
    };
    const { y } = await page.getByRole("slider").boundingBox();
    await touch(y + 20, [160]);
    await expectMove(page, server, id, 1000);
    await touch(y + 20, [160, 190], [160, 280]);
    await expect(part(page, "stretch")).toHaveText("750–1,250");
    await touch((await page.getByRole("grid").boundingBox()).y + 60, [200], [150]);
    await expect(part(page, "lineMoves")).toContainText("1 move");
    for (const size of [page.viewportSize(), { width: 568, height: 320 }]) {
      await page.setViewportSize(size);
      for (const shown of await page.locator(".board, .track, .transport > :visible").all())
        await expect(shown).toBeInViewport({ ratio: 1 });
    }
    await button(page, "Back to the game").tap();
    await expectMove(page, server, id, 1000);
    await page.setViewportSize({ width: 840, height: 560 });
    await expect(button(page, "Share or save")).toBeInViewport({ ratio: 1 });
  });
});
