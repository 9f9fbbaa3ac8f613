// What must hold on the way through a replay, a board to set up, a drill and a puzzle.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { button, choose, expect, expectBoard, part, press, ROOT, test } from "./support.js";

const SHORT = { tilefold: 1, seed: "42", moves: "LURD" };

/** A game of moves at random, played until it was lost. */
const LOST = JSON.parse(
  readFileSync(join(ROOT, "crates/rules/tests/data/seeded.jsonl"), "utf8").split("\n")[0],
).replay;

/** On this small board, move 26 should go up. */
const MISSED = { size: "2x3", seed: "5" };
const MISSED_MOVES = "LURDLURDLURDLRLURDLURDLRDLURD";

const cell = (page, index) => page.getByRole("gridcell").nth(index);

async function analyse(server, id) {
  const headers = { authorization: `Bearer ${server.key}` };
  await (await fetch(`${server.url}/api/games/${id}/analysis`, { method: "POST", headers })).text();
}

test("a replay is mostly its board, with few buttons, and a note only when I ask", async ({
  page,
  server,
  visit,
}) => {
  await visit(`g/${(await server.api("replays", SHORT)).id}/2`);
  const { width } = await page.locator(".board").boundingBox();
  expect(width).toBeGreaterThan(page.viewportSize().width / 2);
  const buttons = page.locator(".position .heading, .toolbox").locator("button, a");
  const calm = ["Analyse", "Try a move", "Note", "Share or save", "More"];
  await expect(buttons.filter({ visible: true })).toHaveText(calm);
  await expect(page.getByRole("textbox")).toBeHidden();

  await button(page, "Share or save").press("Enter");
  await expect(part(page, "out").getByRole("button")).toHaveText([/Share/, /Clip/, /Export/]);
  await press(page, ["Escape"]);
  await expect(part(page, "out")).toBeHidden();
  await button(page, "Note").click();
  await expect(page.getByRole("textbox")).toBeEditable();
  await page.keyboard.type("Why?");
  await press(page, ["Escape", "R"]);
  await expect(page.getByRole("textbox")).toBeHidden();
  await press(page, "L");
  await expect(page.getByRole("textbox")).toHaveValue("Why?");
});

test("Back and Alt+Left lead from Set up and Drill to the same move", async ({
  page,
  server,
  visit,
}) => {
  const { id } = await server.api("replays", SHORT);
  await visit(`g/${id}/0`);
  for (const [ply, way, back] of [
    ["1", "Set up", () => button(page, "Back").click()],
    ["2", "Drill this", () => press(page, ["Alt+ArrowLeft"])],
  ]) {
    await button(page, "One move on").click();
    await expect(page.getByRole("spinbutton")).toHaveValue(ply);
    await choose(page, way);
    await expect(page.locator(".bench")).toBeVisible();
    await back();
    await expect(page.getByRole("spinbutton")).toHaveValue(ply);
  }
  // A tab that was opened on a board has nowhere to go back to.
  const other = await page.context().newPage();
  await other.goto(`${server.url}/#/board`);
  await button(other, "Back").click();
  await expect(other).toHaveURL(/#\/study$/);
});

test("a game with no times shows no time, and no speed as played", async ({
  page,
  server,
  visit,
}) => {
  await visit(`g/${(await server.api("replays", SHORT)).id}/2`);
  await expect(page.getByLabel("Speed")).toHaveValue("5");
  await expect(page.getByRole("option", { name: "As played" })).toHaveCount(0);
  await expect(part(page, "timeBox")).toBeHidden();
});

test("a zoomed plot has the score's real steps", async ({ page, server, visit }) => {
  const { id } = await server.importLong(20_000);
  await visit(`g/${id}/10000`);
  await expect(page.getByRole("slider")).toBeVisible();
  await press(page, "++++++++");
  await expect(part(page, "stretch")).toHaveText("9,990–10,010");
  const scores = (await server.api(`games/${id}/frames?from=9990&count=21`)).map((f) => f.score);
  const heights = scores.map((score) => 1 - (score - scores[0]) / (scores[20] - scores[0]));
  const drawn = async () =>
    [...(await page.locator(".timeline .plot").getAttribute("d")).matchAll(/ ([\d.]+)/g)].map(
      ([, y]) => y,
    );
  await expect.poll(drawn).toEqual(heights.flatMap((y) => [y.toFixed(4), y.toFixed(4)]));
});

test("a followed game goes on asking for its tile, which a press can move", async ({
  page,
  visit,
}) => {
  await visit("board?follow");
  await expect(part(page, "how")).toContainText("the 2 new tiles");
  for (const index of [1, 5, 6]) await cell(page, index).click();
  await expectBoard(page, "0100001000000000");
  await press(page, "L");
  await expect(page).toHaveURL(/owed=1/);
  await page.reload();
  await expect(part(page, "how")).toContainText("Where did the new tile appear?");
  await expect(part(page, "figure")).toHaveText(["", "", "", ""]);
  for (const index of [15, 14, 14]) await cell(page, index).click();
  await expectBoard(page, "1000100000000020");
});

test("a number that is typed over its own first digit is one step of Undo", async ({
  page,
  visit,
  wait,
}) => {
  await visit("board");
  await expect(part(page, "trouble")).toContainText("Place a tile");
  await page.keyboard.type("2");
  await expectBoard(page, "1000000000000000");
  await wait(2000);
  await page.keyboard.type("256");
  await expectBoard(page, "8000000000000000");
  await press(page, "u");
  await expectBoard(page, "1000000000000000");
});

test("holding a tile holds the larger ones, so no choice is refused", async ({ page, visit }) => {
  await visit("board?cells=dcba678914322101&held=0,1,2,3,4,5,6,7&hold");
  const held = page.locator("[data-held]");
  await expect(held).toHaveCount(8);
  await cell(page, 1).click();
  await expect(held).toHaveCount(1);
  await expect(part(page, "trouble")).toContainText("Hold a smaller tile too");
  await cell(page, 8).click();
  await cell(page, 9).click();
  await expect(held).toHaveCount(9);
  await expect(part(page, "chancesOf")).toContainText("exact");
});

test("a puzzle tells the game's move from my answer, and says when the game has changed", async ({
  page,
  server,
  visit,
  play,
}) => {
  const { id } = await play(MISSED);
  await press(page, MISSED_MOVES);
  await expect(part(page, "banner")).toHaveText("Game over");
  await expect(part(page, "saved")).toHaveText("Saved");
  await analyse(server, id);
  await press(page, "uuuuuuuu");
  await expect(part(page, "moves")).toHaveText("21 moves");
  await expect(part(page, "saved")).toHaveText("Saved");

  await visit("puzzles");
  await expect(part(page, "status")).toContainText("Which?");
  await press(page, "U");
  await expect(page.locator(".chances [data-dir=L] em")).toHaveText("played");
  await expect(page.locator(".chances [data-dir=U] em")).toHaveText("your answer");
  await expect(part(page, "story")).toContainText(/you went Left.* no longer has this board/);
  await expect(page.getByRole("link", { name: "Open the game there" })).toBeHidden();
});

test.describe("on a small phone", () => {
  test.use({ viewport: { width: 320, height: 568 }, hasTouch: true });

  test("the mistakes and a tapped one's verdict are in view, as are the chances of placed tiles", async ({
    page,
    server,
    visit,
  }) => {
    const { id } = await server.api("replays", LOST);
    await analyse(server, id);
    await visit(`g/${id}/0`);
    await expect(part(page, "strip")).toBeInViewport({ ratio: 1 });
    await part(page, "strip").getByRole("button").first().tap();
    await expect(button(page, "Show me")).toBeInViewport({ ratio: 1 });
    const [reason, strip] = await Promise.all(
      ["reason", "strip"].map((name) => part(page, name).boundingBox()),
    );
    expect(reason.y + reason.height).toBeLessThanOrEqual(strip.y);
    await button(page, "One move back").tap();
    await page.locator(".mistake-row").last().tap();
    await expect(part(page, "verdict")).toContainText("was better");
    await expect(part(page, "verdict")).toBeInViewport({ ratio: 1 });

    await visit("board?cells=9630752143002001");
    await expect(page.locator("[data-verdict=best]")).toBeVisible();
    for (const shown of [".board", ".palette", ".chances ul"])
      await expect(page.locator(shown)).toBeInViewport({ ratio: 1 });
  });

  test("a pinch of the timeline leaves the board where it is", async ({ page, server, visit }) => {
    await visit(`g/${(await server.importLong(2000)).id}/1000`);
    const { y } = await page.getByRole("slider").boundingBox();
    const device = await page.context().newCDPSession(page);
    for (const [type, ...xs] of [
      ["touchStart", 100],
      ["touchStart", 100, 130],
      ["touchMove", 100, 220],
      ["touchEnd"],
    ]) {
      const touchPoints = xs.map((x, id) => ({ x, y: y + 15, id }));
      await device.send("Input.dispatchTouchEvent", { type, touchPoints });
    }
    await expect(page.locator(".timeline.zoomed")).toBeAttached();
    await expect(page.getByRole("spinbutton")).toHaveValue("1000");
  });
});
