// Settings, and the key.

import { execFileSync } from "node:child_process";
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
  test,
} from "./support.js";

const END = "0001000000030011";
const keyOf = (page) => page.evaluate(() => localStorage.getItem("tilefold.key"));

async function pasteKey(page, key) {
  await button(page, "Settings").click();
  await page.getByText("Advanced").click();
  await page.getByLabel("Paste a key").fill(key);
  await page.keyboard.press("Enter");
}

/** Plays a game of four moves with the browser's own key. */
async function playOwn(page, server) {
  await page.goto(`${server.url}/#/new?seed=42`);
  await expectBoard(page, "0010000000010000");
  await press(page, "LURD");
  await savedMoves(page, server, 4);
}

test("a key says what it owns before the switch, and the one before stays a press away", async ({
  page,
  server,
}) => {
  await playOwn(page, server);
  const [mine, id] = [await keyOf(page), gameId(page)];
  await pasteKey(page, page.url());
  await expect(page.getByRole("alert")).toContainText("That is a link, not a key.");
  await page.getByLabel("Paste a key").fill(mine.slice(0, -1));
  await page.keyboard.press("Enter");
  await expect(page.getByRole("dialog", { name: "Are you sure?" })).toContainText(
    "That key owns no games here.",
  );
  expect(await keyOf(page)).toBe(mine);
  await button(page, "Switch key").click();
  await expect(part(page, "moves")).toHaveText("0 moves");

  await button(page, "Settings").click();
  await page.getByText("Advanced").click();
  await button(page, `Back to key …${mine.slice(-4)} · 1 game`).click();
  await expectBoard(page, END);
  expect([await keyOf(page), gameId(page)]).toEqual([mine, id]);
});

test("every tab follows a change of key, and the name comes along", async ({
  page,
  server,
  player,
}) => {
  const theirs = await player({ seed: "7", name: "Ada" });
  await theirs.play("LU");
  await playOwn(page, server);
  const other = await page.context().newPage();
  await other.goto(`${server.url}/#/library`);
  await pasteKey(other, server.key);
  await expect(other.getByRole("dialog", { name: "Are you sure?" })).toContainText(
    "That key owns 1 game here.",
  );
  await button(other, "Switch key").click();
  await page.bringToFront();
  await expectBoard(page, (await server.api(`games/${theirs.id}`)).cells);
  await press(page, "n");
  await expect(part(page, "moves")).toHaveText("0 moves");
  expect(await server.api(`games/${gameId(page)}`)).toMatchObject({ mine: true, name: "Ada" });
});

test("the key outlives the browser's local storage", async ({ page, server }) => {
  await playOwn(page, server);
  const mine = await keyOf(page);
  await expect
    .poll(() => page.evaluate(async () => (await (await fetch("api/key")).json()).key))
    .toBe(mine);
  await page.evaluate(() => localStorage.clear());
  await page.goto("about:blank");
  await page.goto(server.url);
  await expectBoard(page, END);
  expect(await keyOf(page)).toBe(mine);
});

test("Enter that confirms an input method's text leaves Settings open", async ({ page, play }) => {
  await play();
  await button(page, "Settings").click();
  await page.getByLabel("Your name").evaluate((input) => {
    const event = new KeyboardEvent("keydown", { key: "Enter", bubbles: true, isComposing: false });
    input.dispatchEvent(Object.defineProperty(event, "keyCode", { value: 229 }));
  });
  expect(await page.getByRole("dialog").evaluate((dialog) => dialog.open)).toBe(true);
  await page.keyboard.press("Enter");
  await expect(page.getByRole("dialog")).toBeHidden();
});

test("arrow buttons move, once they are turned on", async ({ page, server, play }) => {
  await play();
  await expect(button(page, "Left")).toBeHidden();
  await inSettings(page, (dialog) => dialog.getByLabel("Arrow buttons").check());
  for (const name of ["Left", "Up", "Right", "Down"]) await button(page, name).click();
  expect(await savedMoves(page, server, 4)).toBe("LURD");
});

test("a new game can be made to ask first", async ({ page, server, play }) => {
  const { id } = await play();
  await inSettings(page, (dialog) => dialog.getByLabel("Ask before").check());
  await press(page, "L");
  await savedMoves(page, server, 1);
  await press(page, "n");
  await button(page, "Cancel").click();
  expect([gameId(page), (await server.api("games")).total]).toEqual([id, 1]);
  await press(page, "n");
  await page.getByRole("dialog").getByRole("button", { name: "New game" }).click();
  await expect(part(page, "moves")).toHaveText("0 moves");
});

test("animations can be slowed down and turned off, and sounds are off until asked for", async ({
  page,
  server,
  play,
}) => {
  await play({ size: "8x8", seed: "1" });
  await page.evaluate(() => {
    window.made = { notes: 0, durations: [] };
    const [{ animate }, { start }] = [Element.prototype, OscillatorNode.prototype];
    Element.prototype.animate = function (frames, timing) {
      made.durations.push(timing.duration ?? timing);
      return animate.call(this, frames, timing);
    };
    OscillatorNode.prototype.start = function (when) {
      made.notes++;
      start.call(this, when);
    };
  });
  const made = () =>
    page.evaluate(() => ({ notes: made.notes, durations: made.durations.splice(0) }));
  await inSettings(page, (dialog) => dialog.getByLabel("Animation speed").selectOption("slow"));
  await press(page, "L");
  await savedMoves(page, server, 1);
  expect(await made()).toEqual({ notes: 0, durations: expect.arrayContaining([280]) });
  await expect(page.locator(".tile").first()).toHaveCSS("transition-duration", "0.2s");
  await inSettings(page, async (dialog) => {
    await dialog.getByLabel("Animation speed").selectOption("none");
    await dialog.getByLabel("Soft sounds").check();
  });
  await press(page, "URD");
  await savedMoves(page, server, 4);
  expect((await made()).durations).toEqual([]);
  await expect.poll(async () => (await made()).notes).toBeGreaterThanOrEqual(3);
  await expect(page.locator(".tile").first()).toHaveCSS("transition-duration", "0s");
});

test("the original's colours are a theme, which exports follow", async ({
  page,
  server,
  visit,
  folder,
  browserName,
}) => {
  test.skip(browserName !== "chromium", "Playwright cannot save this browser's downloads");
  const { id } = await server.api("replays", { tilefold: 1, seed: "42", moves: "LURD" });
  const [board, eight] = [
    [0xbb, 0xad, 0xa0],
    [0xf2, 0xb1, 0x79],
  ];
  await visit(`g/${id}/4`);
  await inSettings(page, (dialog) => dialog.getByLabel("Theme").selectOption("original"));
  await expect(page.locator('.face[data-exp="3"]')).toHaveCSS(
    "background-color",
    `rgb(${eight.join(", ")})`,
  );
  for (const format of ["png", "gif", "html"]) {
    await choose(page, "Export");
    await page.locator(`[value=${format}]`).check();
    const [download] = await Promise.all([
      page.waitForEvent("download"),
      button(page, "Save").click(),
    ]);
    await download.saveAs(`${folder}/game.${format}`);
  }
  for (const format of ["png", "gif"]) {
    const decode = ["-v", "error", "-i", `${folder}/game.${format}`, "-pix_fmt", "rgb24"];
    const pixels = execFileSync("ffmpeg", [...decode, "-f", "rawvideo", "-"], {
      maxBuffer: 2 ** 30,
    });
    const has = (colour) => pixels.includes(Buffer.from([...colour, ...colour, ...colour]));
    expect([has(board), has(eight), has([0x27, 0x2b, 0x49])]).toEqual([true, true, false]);
  }
  await page.goto(`file://${folder}/game.html`);
  await expect(page.locator(".board")).toHaveCSS("background-color", `rgb(${board.join(", ")})`);
});
