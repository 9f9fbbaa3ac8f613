// The board to set up, drills and puzzles.

import { SHIPPED } from "../../ui/screens/study/shipped.js";
import { button, choose, expect, expectBoard, part, press, tab, test } from "./support.js";

const figure = (page, dir) => page.locator(`.chances [data-dir=${dir}] [data-part=figure]`);
const paste = (page, text) =>
  page.evaluate((text) => {
    const event = new Event("paste", { bubbles: true, cancelable: true });
    event.clipboardData = { files: [], getData: () => text };
    document.body.dispatchEvent(event);
  }, text);

test("a board is typed, turned, pasted and followed, and its address holds it", async ({
  page,
  server,
  visit,
  wait,
}) => {
  await visit("study");
  await page.getByRole("link", { name: "Set up a board" }).click();
  await expect(part(page, "trouble")).toHaveText("Place a tile to see the chances.");
  await page.keyboard.type("512 64 8 0 128 32 4 2 16 8 0 0 4 0 0 2");
  await expectBoard(page, "9630752143002001");
  // After a pause, a digit starts a new number: this is no 256.
  await wait(2000);
  await page.keyboard.type("5");
  await expectBoard(page, "9630752143002009");
  await press(page, ["Control+z"]);
  await expect(part(page, "chancesOf")).toHaveText(
    /^(Chance of making \d+ · estimate|The moves hardly differ here)$/,
  );
  await press(page, ["t"]);
  await expectBoard(page, "2479035600231010");
  await press(page, ["f"]);
  await expectBoard(page, "9742653032000101");
  await press(page, ["u", "u"]);
  await expectBoard(page, "9630752143002001");

  await page.getByRole("gridcell").nth(3).click();
  await button(page, "2048").click();
  await button(page, "4").click();
  await page.getByLabel("Rows").selectOption("3");
  await page.getByLabel("Rules").selectOption("double");
  await expect(page).toHaveURL(/#\/board\?cells=963b25214300&size=3x4&rules=double$/);
  await page.reload();
  await expectBoard(page, "963b25214300");

  await button(page, "Follow a game").click();
  await press(page, "R");
  await expect(part(page, "how")).toContainText("the 2 new tiles");
  await press(page, ["4"]);
  await page.getByRole("gridcell").nth(9).click();
  await expectBoard(page, "963b25212143");
  await page.getByRole("gridcell").nth(9).click();
  await expectBoard(page, "963b25212243");

  await button(page, "Type or paste").click();
  await page.getByRole("textbox").fill("2 4\n8 12");
  await button(page, "Set up").click();
  await expect(page.getByRole("alert")).toContainText("Row 2, column 2");
  await page.getByRole("textbox").fill("[[2, 4], [8, null]]");
  await button(page, "Set up").click();
  await expectBoard(page, "1230");
  await paste(page, "112f234f567fffff");
  await expect(page.getByRole("button", { name: "3×3: each f is a wall" })).toBeVisible();
  await page.getByRole("button", { name: "4×4: each f is 32768" }).click();
  await expectBoard(page, "112f234f567fffff");
  await paste(page, "2 4 8\n0 0 2\n0 0 0\n\n2 4 8\n2 0 0\n0 0 4");
  await page.getByRole("button", { name: "3×3: board 2" }).click();
  await expectBoard(page, "123100002");
  await paste(page, "https://2048verse.com/p/18ff07ff15ff1334");
  await page.getByRole("button", { name: "each f is another large tile" }).click();
  await expectBoard(page, "18fe07dc15ba1334");
  await expect(page).toHaveURL(/held=1\W/);
  expect((await server.api("games")).total).toBe(0);
});

test("the numbers are those of the tiles that I hold, however the board is turned", async ({
  page,
  visit,
}) => {
  await visit("board?cells=eda1cb9187611111&held=0,1,2,4,5,6,8,9");
  await expect(part(page, "chancesOf")).toHaveText("Chance of making 256 · exact");
  await button(page, "Hold tiles").click();
  await page.getByRole("gridcell", { name: "64", exact: true }).click();
  await expect(part(page, "chancesOf")).toHaveText("Chance of making 128 · exact");
  await expect(figure(page, "L")).toHaveText("80.6%");
  await button(page, "Flip").click();
  await expect(figure(page, "L")).toHaveText("70.8%");
  await expect(figure(page, "R")).toHaveText("80.6%");
  await page.getByRole("link", { name: "Drill this" }).click();
  await expect(part(page, "subtitle")).toContainText("Double the 64 into 128");
  await expect(part(page, "rival")).toHaveText(/Perfect play\s+80.6%/);
});

test("a drill counts each attempt once, warns of a slip, and outlasts a restart", async ({
  page,
  server,
  visit,
}) => {
  // Up doubles the held 8 at once, and Down moves the held tiles.
  await visit("drill?cells=a987345633000000&held=0,1,2,3,4,5,6,7");
  await page.getByLabel("Warn me of poor moves").check();
  await press(page, "D");
  await expect(part(page, "status")).toHaveText("A held tile has moved.");
  await expect(part(page, "slip")).toContainText("Move 1 lost it: Down.");
  await expect(part(page, "mine")).toHaveText(/0 of 1\s+0%/);
  await press(page, ["n", "U"]);
  await expect(part(page, "status")).toHaveText("Done, in 1 move!");
  await expect(part(page, "slip")).toBeEmpty();
  await expect(part(page, "mine")).toHaveText(/1 of 2\s+50%/);
  await press(page, ["n", "n", "R", "n"]);
  await expect(part(page, "mine")).toHaveText(/1 of 3\s+33%/);
  await expectBoard(page, "a987345633000000");

  await server.kill();
  await press(page, "U");
  await expect(part(page, "mine")).toHaveText(/2 of 4\s+50%/);
  await server.start();
  await expect
    .poll(() => server.api("drills"))
    .toMatchObject({ drills: [{ attempts: 4, successes: 2 }] });
  expect((await server.api("games")).total).toBe(0);

  await button(page, "Change goal").click();
  await page.getByRole("combobox", { name: "Survive" }).selectOption("5");
  await button(page, "Start").click();
  await expect(part(page, "subtitle")).toHaveText("Survive 5 moves");
  await expect(part(page, "rival")).toHaveText(/The coach (\d+) of \1\s+100%/);

  await tab(page, "Study").click();
  await expect(part(page, "own")).toContainText("Me 50% in 4 attempts");
  await button(page, "Forget my attempts").click();
  await button(page, "Forget").click();
  await expect(part(page, "own")).toHaveCount(0);
});

test("a lost game leads to its worst mistake, the better move, a drill, and later a puzzle", async ({
  page,
  server,
  play,
}) => {
  // This board is solved for points, so its grades are those of perfect play. Move 26 should go up.
  const { id } = await play({ size: "2x3", seed: "5" });
  await press(page, "LURDLURDLURDLRLURDLURDLRDLURD");
  await expect(part(page, "notices")).toContainText("No moves left.");
  await expect(part(page, "saved")).toHaveText("Saved");
  const { cells } = await server.api(`games/${id}?at=25`);
  await press(page, ["p"]);
  await page.locator("[data-do=analyse]").click();
  await expect(part(page, "accuracy")).toBeVisible();
  await page.locator(".mistake-row").first().click();
  await expectBoard(page, cells);
  await expect(page.locator(".chances [data-dir=L]")).toContainText("blunder");

  await page.locator(".chances [data-dir=U][data-verdict=best] button").click();
  await expect(part(page, "lineMoves")).toContainText("1 move");
  await press(page, ["Escape"]);
  await expectBoard(page, cells);

  await choose(page, "Drill this");
  await expect(part(page, "subtitle")).toHaveText("Survive 20 moves");
  await expectBoard(page, cells);
  await press(page, ["U", "n"]);
  await expect(part(page, "mine")).toContainText("0 of 1");
  await expect(part(page, "rival")).toContainText("The coach");
  expect((await server.api("games")).total).toBe(1);

  await server.kill();
  await server.start();
  await page.reload();
  await expect(part(page, "mine")).toContainText("0 of 1");
  await tab(page, "Study").click();
  await page.getByRole("link", { name: /^Solve \d puzzles?$/ }).click();
  await expectBoard(page, cells);
  await expect(page.locator(".chances")).toHaveCount(0);
  await press(page, "R");
  await expect(part(page, "status")).toHaveText("That moves nothing. Try another.");
  await press(page, "LU");
  await expect(part(page, "status")).toHaveText("No, Up is best.");
  await expect(figure(page, "U")).toHaveText(/^\d+$/);
  await expect(part(page, "story")).toHaveText(/^At move 26 .* comes back in 10 minutes.$/);
  await page.getByRole("link", { name: "Open the game there" }).click();
  await expect(page).toHaveURL(new RegExp(`#/g/${id}/25$`));
  await expectBoard(page, cells);
  expect((await server.api("puzzles")).waiting).toBe(1);
});

test("each shipped drill can be played, and has the solver's chance", async ({ server }) => {
  expect(SHIPPED).toHaveLength(12);
  for (const { name, drill, perfect } of SHIPPED) {
    await server.api("drills/moves", { drill, cells: drill.cells, ply: 0, dir: "L" });
    if (!drill.goal.held) continue;
    const ask = () => server.api("advice", { ...drill, held: drill.goal.held });
    await expect.poll(async () => (await ask()).solving, { intervals: [100] }).toBe(false);
    const { moves, best } = await ask();
    expect(Math.abs(moves[best].chance - perfect), name).toBeLessThan(0.001);
  }
});

test("the top bar fits the smallest phone, even with its sign", async ({ page, visit }) => {
  await page.setViewportSize({ width: 320, height: 568 });
  await visit("study");
  await expect(page.getByRole("navigation").getByRole("link")).toHaveCount(5);
  const overflow = () => page.locator(".top").evaluate((bar) => bar.scrollWidth - bar.clientWidth);
  expect(await overflow()).toBe(0);
  await page.locator(".sign").evaluate((sign) => sign.removeAttribute("hidden"));
  expect(await overflow()).toBe(0);

  await page.getByRole("link", { name: "Towards 16384" }).scrollIntoViewIfNeeded();
  await page.getByRole("link", { name: "Keep the corner" }).click();
  await expect(page.getByRole("heading", { name: "Keep the corner" })).toBeInViewport();
});
