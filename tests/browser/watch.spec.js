// Watching: links, the lobby, the link that follows a player, and the bot.

import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import {
  button,
  expect,
  expectBoard,
  part,
  press,
  ROOT,
  savedMoves,
  sharedLink,
  test,
} from "./support.js";

test("a watcher sees the name, moves, undos and presence, drags back, and rejoins", async ({
  page,
  server,
  play,
  stranger,
}) => {
  const { id, cells } = await play({ seed: "42", name: "<img src=x>" });
  await stranger.goto(await sharedLink(page));
  await expect(stranger.getByRole("heading", { level: 1 })).toHaveText("<img src=x>");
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
  await Promise.all([stranger.waitForResponse("**/log"), slider.hover()]);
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
  await expect(part(stranger, "subtitle")).toContainText("Paused or away");
});

test("my own watch link only watches", async ({ page, play }) => {
  await play();
  const tab = await page.context().newPage();
  await tab.goto(await sharedLink(page));
  await expect(part(page, "watchers")).toHaveText("1 watching");
  await press(page, "LURD");
  await expectBoard(tab, "0001000000030011");
});

test("a watcher sees the splits, the clock, and whether undos or hints were used", async ({
  page,
  server,
  play,
  wait,
  stranger,
}) => {
  await play({ start: "1100110000000000", seed: "1" });
  await stranger.goto(await sharedLink(page));
  await expect(part(stranger, "aids")).toHaveText("No undos or hints");
  await press(page, "L");
  await savedMoves(page, server, 1);
  await wait(61_500);
  await press(page, "U");
  await expect(part(stranger, "splits").locator("tr").first()).toHaveText(/8\s+2\s+1:01\.5/);
  await expect(part(stranger, "time")).toHaveText(/^1:0[3-9]/);
  await press(page, "ut");
  await expect(part(stranger, "aids")).toHaveText("1 undo · 1 hint");
  await expect(part(stranger, "splits").locator("tr")).toHaveCount(1);
});

test("a watcher who joins while the player thinks gets that time too", async ({
  server,
  player,
  stranger,
}) => {
  const them = await player({ seed: "42" });
  await them.play("L");
  const played = Math.floor((await server.api(`games/${them.id}`)).time / 1000);
  const thought = async () => {
    await expect(part(stranger, "subtitle")).toContainText("Playing now");
    const [minutes, seconds] = (await part(stranger, "time").textContent()).split(":").map(Number);
    return minutes * 60 + seconds - played;
  };
  await stranger.goto(`${server.url}/#/g/${them.id}`);
  await expect.poll(thought, { timeout: 30_000 }).toBeGreaterThanOrEqual(5);
  await stranger.reload();
  expect(await thought()).toBeGreaterThanOrEqual(3);
});

test("a watcher whose move is undone gets the new last position", async ({
  server,
  player,
  stranger,
}) => {
  const them = await player({ size: "8x8", seed: "1" });
  await them.play("LURD".repeat(11));
  await stranger.goto(`${server.url}/#/g/${them.id}`);
  await expect(part(stranger, "subtitle")).toContainText("Playing now");
  await press(stranger, "LL");
  await expect(stranger.getByRole("spinbutton")).toHaveValue("42");
  await them.play("uuuuuuu");
  const { cells, score } = await server.api(`games/${them.id}`);
  await expect(part(stranger, "length")).toHaveText("/ 37");
  await expect(stranger.getByRole("spinbutton")).toHaveValue("37");
  await expectBoard(stranger, cells);
  await expect(part(stranger, "score")).toHaveText(String(score));
});

test("being behind is plain to see, and the end is live however it is reached", async ({
  server,
  player,
  stranger,
}) => {
  const them = await player({ size: "8x8", seed: "1" });
  await them.play("LURD");
  await stranger.goto(`${server.url}/#/g/${them.id}`);
  await expect(part(stranger, "subtitle")).toContainText("Playing now");
  const slider = stranger.getByRole("slider");
  for (const toTheEnd of [
    () => press(stranger, ["End"]),
    () => press(stranger, "R"),
    async () => slider.click({ position: { x: (await slider.boundingBox()).width - 2, y: 20 } }),
  ]) {
    await press(stranger, "L");
    await expect(part(stranger, "subtitle")).toContainText("1 move behind live");
    await expect(stranger.locator(".board")).toHaveCSS("outline-style", "solid");
    await toTheEnd();
    await expect(button(stranger, "Live")).toHaveAttribute("aria-pressed", "true");
    await them.play("LURD");
    await expectBoard(stranger, (await server.api(`games/${them.id}`)).cells);
    await expect(part(stranger, "subtitle")).toContainText("Playing now");
  }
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
