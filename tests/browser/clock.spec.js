// The player's clock, and the splits that rest on it. The page's time moves only when a test says so.

import {
  button,
  expect,
  expectBoard,
  gameId,
  inSettings,
  part,
  press,
  savedMoves,
  test,
} from "./support.js";

const BIG = { size: "8x8", seed: "1" };
const times = async (page, server) => (await server.api(`games/${gameId(page)}/replay.json`)).ms;

test("on a slow link, thinking time is stored once", async ({
  page,
  server,
  visit,
  link,
  wait,
}) => {
  const { id, cells } = await server.api("games", BIG);
  await visit("library");
  await page.goto(`${link.url}/#/g/${id}`);
  await expectBoard(page, cells);
  link.delay = 200;
  await press(page, "D");
  for (const [i, [first, second]] of ["LU", "RD", "LU"].entries()) {
    await savedMoves(page, server, 1 + 2 * i);
    await wait(5000);
    await press(page, first);
    await wait(120);
    await press(page, second);
  }
  await savedMoves(page, server, 7);
  expect(await times(page, server)).toEqual([0, 5000, 120, 5000, 120, 5000, 120]);
  await expect(part(page, "time")).toHaveText("0:15");
});

test("the clock never falls: not after the replay, a reload or an undo", async ({
  page,
  server,
  play,
  wait,
}) => {
  const { id } = await play(BIG);
  await press(page, "LURD");
  await savedMoves(page, server, 4);
  await wait(10_000);
  await press(page, "p");
  await expect(page.getByRole("slider")).toBeVisible();
  await expect(part(page, "time")).toHaveText("0:10");
  await wait(60_000);
  await button(page, "Continue").click();
  await expect(part(page, "moves")).toHaveText("4 moves");
  await expect(part(page, "time")).toHaveText("1:10");
  await wait(2000);
  await page.reload();
  await expect(part(page, "time")).toHaveText("1:12");
  await press(page, "L");
  await savedMoves(page, server, 5);
  await press(page, "u");
  await savedMoves(page, server, 4);
  await expect(part(page, "time")).toHaveText("1:12");
  await wait(1000);
  await press(page, "R");
  await savedMoves(page, server, 5);
  expect((await server.api(`games/${id}`)).time).toBe(73_000);
});

test("the clock runs only while I can play", async ({ page, server, play, player, wait }) => {
  const game = await play({ size: "8x8", start: "1".padEnd(64, "0"), seed: "1" });
  await press(page, "L");
  await expect(part(page, "speech")).toHaveText("Nothing moved.");
  await wait(30_000);
  await press(page, "R");
  await savedMoves(page, server, 1);
  await wait(1000);

  await press(page, ["Escape"]);
  await expect(part(page, "cover")).toBeVisible();
  await wait(45_000);
  await press(page, ["Escape"]);
  await press(page, "u");
  await press(page, "r");
  await savedMoves(page, server, 1);
  await wait(1000);

  await player(game);
  await expect(page.locator(".notice")).toContainText("being played elsewhere");
  await wait(45_000);
  await button(page, "Play here").click();
  await expect(page.locator(".notice")).toBeHidden();
  await wait(1000);
  await inSettings(page, async (dialog) => {
    await dialog.waitFor();
    await wait(45_000);
  });
  await press(page, "D");
  await savedMoves(page, server, 2);
  expect(await times(page, server)).toEqual([0, 3000]);
});

test("a pause stops the clock and hides the board", async ({ page, server, play, wait }) => {
  await play(BIG);
  await press(page, "L");
  await savedMoves(page, server, 1);
  await wait(2000);
  for (const resume of [
    () => press(page, ["Escape"]),
    () => press(page, "R"),
    () => button(page, "Continue").click(),
  ]) {
    await press(page, ["Escape"]);
    await page.reload();
    await expect(button(page, "Continue")).toBeVisible();
    await expect(page.locator(".tiles")).toBeHidden();
    await expect(page.getByRole("grid")).toHaveCount(0);
    await expect(button(page, "Play again")).toBeHidden();
    await wait(50_000);
    await resume();
    await expect(page.locator(".tiles")).toBeVisible();
  }
  await press(page, "D");
  expect(await savedMoves(page, server, 2)).toBe("LD");
  expect(await times(page, server)).toEqual([0, 2000]);
});

test("splits show the time to each top tile, in tenths, against my best, and can be hidden", async ({
  page,
  server,
  play,
  player,
  wait,
}) => {
  // On a board that cannot hold 2048, a newcomer has splits from the first tile on.
  const earlier = await player({ size: "3x3" });
  await earlier.play("LURD".repeat(6), 1000);
  const { splits } = await server.api(`games/${earlier.id}/timeline`);
  const [eight, best] = [3, 4].map((tile) => splits.find(({ exponent }) => exponent === tile));
  const { id } = await play({ size: "3x3", seed: "42", start: "000020000" });
  await expect(part(page, "splits").locator(".to-come")).toHaveText(
    `80:${String(eight.time / 1000).padStart(2, "0")}.0`,
  );

  await press(page, "L");
  await savedMoves(page, server, 1);
  await wait(100_300);
  await press(page, "URD".concat("LURD".repeat(5)));
  const row = part(page, "splits").locator("tr", { has: page.locator('[data-exp="4"]') });
  const gap = 100_300 - best.time;
  await expect(row.locator("td")).toHaveText([
    "16",
    new RegExp(`^\\+(1:)?0?${((gap % 60_000) / 1000).toFixed(1)}$`),
    "1:40.3",
  ]);
  await expect(row.locator("[data-pace=behind]")).toBeVisible();

  await play({ size: "3x3", seed: "42", start: "000020000" });
  expect(gameId(page)).not.toBe(id);
  await press(page, "L");
  await savedMoves(page, server, 1);
  await wait(500);
  await press(page, "URD".concat("LURD".repeat(5)));
  await expect(row.locator("[data-pace=ahead]")).toHaveText(
    `−${((best.time - 500) / 1000).toFixed(1)}`,
  );
  await button(page, "Hide splits").click();
  await page.reload();
  await expect(part(page, "moves")).toBeVisible();
  await expect(part(page, "times")).toBeHidden();
  await inSettings(page, (dialog) => dialog.getByLabel("Show splits").check());
  await expect(row).toBeVisible();
});
