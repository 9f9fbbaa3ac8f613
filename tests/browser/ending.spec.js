// A game's high points: the first screen, a new top tile, a new best, and the ending.

import {
  button,
  coveredDigits,
  expect,
  expectBoard,
  gameId,
  part,
  press,
  savedMoves,
  test,
} from "./support.js";

test("a newcomer gets a board, one line of help and nothing else, and the line goes with experience", async ({
  page,
  server,
  play,
}) => {
  await play({ size: "8x8" });
  await expect(page.locator(".tip")).toContainText("Use the arrow keys");
  await expect(
    page.locator(".notice, .times, .arrows, .warning, dialog").filter({ visible: true }),
  ).toHaveCount(0);
  await press(page, "LURD".repeat(10));
  await expect(page.locator(".tip")).toBeHidden();
  await page.goto(`${server.url}/#/new?seed=42`);
  await expectBoard(page, "0010000000010000");
  await expect(page.locator(".tip")).toBeHidden();
});

test("a game that is well under way gets no line of help, also in a new browser", async ({
  page,
  server,
  visit,
}) => {
  const game = await server.importLong(40);
  await visit(`g/${game.id}`);
  await expect(part(page, "saved")).toHaveText("Saved");
  await expect(page.locator(".tip")).toBeHidden();
});

test("a new top tile gets a flourish, which holds up no key", async ({ page, server, play }) => {
  await play({ size: "8x8", start: "55".padEnd(64, "0"), seed: "1" });
  await page.evaluate(() => {
    // The flourish is kept from ending, so every later key comes during it.
    const { animate } = Element.prototype;
    Element.prototype.animate = function (frames, timing) {
      return animate.call(this, frames, this.matches(".burst") ? 1e6 : timing);
    };
  });
  await press(page, "LDRU");
  expect(await savedMoves(page, server, 4)).toBe("LDRU");
  await expect(page.locator(".burst")).toHaveCount(1);
});

test("the ending sums the game up, ranks it among mine, and names its new best", async ({
  page,
  server,
  play,
  player,
  wait,
}) => {
  const earlier = await player({ size: "3x4" });
  for (let i = 0; (await server.api(`games/${earlier.id}`)).score === 0; i++)
    await earlier.play("LURD"[i % 4]);
  const toBeat = (await server.api(`games/${earlier.id}`)).score;
  const { id } = await play({ size: "3x4" });
  await expect(part(page, "best")).toHaveText(String(toBeat));
  // The other game has at most 16 points. On a smaller board, some deals end with no more.
  while (!(await server.api(`games/${id}`)).over) await press(page, "LURD".repeat(10));
  await expect(part(page, "banner")).toHaveText("Game over");
  await expect(part(page, "saved")).toHaveText("Saved");
  const { score, ply, cells } = await server.api(`games/${id}`);
  const top = 2 ** Math.max(...[...cells].map((digit) => Number.parseInt(digit, 36)));
  await expect(part(page, "score")).toHaveText(score.toLocaleString("en"));
  await expect(page.locator(".summary dd")).toHaveText([`${top}`, "0:00.0", `${ply}`]);
  await expect(page.locator(".summary .splits .chip")).toHaveText(top < 128 ? [] : [`${top}`]);
  await expect(part(page, "rank")).toHaveText("No. 1 of your 2 games");
  await expect(part(page, "bests")).toContainText("New best");
  await expect(part(page, "bestLabel")).toHaveText("New best");
  await expect(page.locator(".game button").filter({ visible: true })).toHaveText([
    "Undo",
    "Redo",
    "Play again",
    "Replay",
    "Share",
    "New game",
  ]);

  await wait(1000);
  await button(page, "Play again").click();
  await expect(part(page, "moves")).toHaveText("0 moves");
  expect(await server.api(`games/${gameId(page)}`)).toMatchObject({ size: "3x4", ply: 0 });
});

test("Game over and Success show on the board, cover no digit, and go with undo", async ({
  page,
  play,
}) => {
  await page.addInitScript(() => location.port && localStorage.setItem("tilefold.motion", "none"));
  for (const [game, banner, said] of [
    [{ size: "2x2", start: "aa67" }, "Game over", "You made 2048! No moves left."],
    [{ rules: "sprint", start: "aa00123456789123" }, "Success", "You made 2048!"],
  ]) {
    await play(game);
    await press(page, "L");
    await expect(page.locator(".board .banner")).toHaveText(banner);
    await expect(page.locator(".summary > p").first()).toHaveText(said);
    await expect(part(page, "rank")).toHaveText("This game does not count for bests");
    expect(await coveredDigits(page, ".banner")).toEqual([]);
    await button(page, "Undo").click();
    await expectBoard(page, game.start);
    await expect(part(page, "banner")).toBeHidden();
  }
});
