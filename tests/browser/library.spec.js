// The library, importing and pasting, and progress.

import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import {
  button,
  expect,
  expectBoard,
  gameId,
  part,
  press,
  savedMoves,
  tab,
  test,
} from "./support.js";

const SHORT = { tilefold: 1, seed: "42", moves: "LURD", ms: [100, 60_000, 100, 100] };
const END = "0001000000030011";
const PHONE = { width: 320, height: 568 };

const file = (name, text) => ({ name, mimeType: "text/plain", buffer: Buffer.from(text) });
const total = async (server) => (await server.api("games")).total;

const remove = (server, { id }) =>
  fetch(`${server.url}/api/games/${id}`, {
    method: "DELETE",
    headers: { authorization: `Bearer ${server.key}` },
  });

async function paste(page, text) {
  await page.context().grantPermissions(["clipboard-read", "clipboard-write"]);
  await page.evaluate((text) => navigator.clipboard.writeText(text), text);
  await page.keyboard.press("Control+v");
}

async function choose(page, what, files) {
  await button(page, "Import…").click();
  const chooser = page.waitForEvent("filechooser");
  await button(page, what).click();
  await (await chooser).setFiles(files);
}

/** Games with 0, 1, 2… points. Only the first is 3x3. */
const scored = (server, length) =>
  Promise.all(
    Array.from({ length }, (_, n) =>
      server.api("games", { size: n ? "4x4" : "3x3", seed: "1", start_score: n }),
    ),
  );

test("the library sorts, filters, searches and pages, and Back finds it as it was left", async ({
  page,
  server,
  visit,
}) => {
  const games = await scored(server, 45);
  // One that was never played is not listed.
  await server.api("games", {});
  await server.api(`games/${games[3].id}`, { title: "<b>Close call</b>" }, "PATCH");
  await server.api(`games/${games[9].id}/notes/0`, { text: "A close one" }, "PUT");
  await visit("library");
  await expect(page.getByRole("combobox")).toHaveCount(0);
  // A dialog leaves an entry in the history, with the address of that moment.
  await button(page, "Import…").click();
  await button(page, "Cancel").click();
  await button(page, "Filter").click();
  await page.getByLabel("Order").selectOption("score");
  await page.getByLabel("Size").selectOption("4x4");
  await expect(part(page, "count")).toHaveText("1–24 of 44");
  await button(page, "Next").click();
  await expect(part(page, "count")).toHaveText("25–44 of 44");
  await page.getByRole("link", { name: "Continue" }).last().click();
  await expectBoard(page, games[1].cells);
  await page.goBack();
  await expect(part(page, "count")).toHaveText("25–44 of 44");
  await expect(part(page, "score").first()).toHaveText("20");
  await expect(part(page, "score").last()).toBeInViewport();
  await expect(page.getByLabel("Size")).toHaveValue("4x4");

  await page.keyboard.press("/");
  await page.keyboard.type("CLOSE");
  await expect(part(page, "score")).toHaveText(["9", "3"]);
  await expect(part(page, "title")).toHaveText("<b>Close call</b>");
  await expect(page.locator(".found")).toHaveText("Move 0: A close one");
  await button(page, "Show all games").click();
  await expect(part(page, "count")).toHaveText("1–24 of 45");

  const parent = await server.api("replays", SHORT);
  await server.api(`games/${parent.id}/forks`, { at: 2 });
  await visit("library?page=1&sort=nonsense");
  await expect(part(page, "length").nth(1)).toHaveText("4 moves · 1:00");
  await page.getByRole("link", { name: "Forked from move 2" }).click();
  await expect(page).toHaveURL(new RegExp(`#/g/${parent.id}/2$`));
});

test("several games are exported or deleted at once, and deletions are undone in turn", async ({
  page,
  server,
  visit,
}) => {
  const games = await scored(server, 26);
  await visit("library?sort=score");
  await button(page, "Delete").first().click();
  await expect(button(page, "Undo")).toBeFocused();
  await button(page, "Select").click();
  await page.getByRole("checkbox").first().check();
  await button(page, "Next").click();
  await expect(part(page, "count")).toHaveText("25–25 of 25");
  await button(page, "All on this page").click();
  await expect(part(page, "selected")).toHaveText("2 selected");
  const download = page.waitForEvent("download");
  await button(page, "Export").click();
  const zip = readFileSync(await (await download).path(), "latin1");
  expect(games.filter(({ id }) => zip.includes(`${id}.tfold`))).toEqual([games[0], games[24]]);

  await page.locator("[data-do=deleteSelected]").click();
  await page.getByRole("dialog").getByRole("button", { name: "Delete" }).click();
  await expect(part(page, "count")).toHaveText("1–23 of 23");
  await expect(part(page, "deleted")).toHaveText("Deleted 2 games.");
  expect(await total(server)).toBe(23);
  await server.kill();
  await button(page, "Undo").click();
  await expect(page.locator(".toast")).toContainText("The server cannot be reached.");
  await server.start();
  await button(page, "Retry").click();
  await expect(part(page, "count")).toHaveText("1–24 of 25");
  await expect(part(page, "deleted")).toHaveText("Deleted 1 game.");
  await page.keyboard.press("Control+z");
  await expect(part(page, "score").first()).toHaveText("25");
  await expect(button(page, "Undo")).toBeHidden();
});

test("pasted text is shown before it is stored, and a position is itself each time", async ({
  page,
  server,
  visit,
}) => {
  await visit("library?rules=classic");
  await page.getByLabel("Rules").focus();
  await page.getByLabel("Rules").selectOption("sprint");
  for (const text of ["2048", "2025"]) {
    await paste(page, text);
    await expect(part(page, "preview")).toContainText("A position · Classic 2×2");
    await page.keyboard.press("Escape");
  }
  await paste(page, "Dear diary");
  await expect(part(page, "preview")).toHaveText("This is not a replay that Tilefold can read.");
  await expect(button(page, "Import")).toBeDisabled();
  await page.keyboard.press("Escape");
  expect(await total(server)).toBe(0);

  for (const _ of [1, 2]) {
    await paste(page, "2x3 120000");
    await expect(button(page, "Play it")).toBeFocused();
    await page.keyboard.press("Enter");
    await expect(page.getByRole("dialog")).toBeHidden();
    await expectBoard(page, "120000");
    await press(page, "D");
    await savedMoves(page, server, 1);
  }
  expect(await total(server)).toBe(2);
});

test("on a phone, the games come before nine kinds of bests, and there is a box to paste in", async ({
  page,
  player,
  visit,
}) => {
  for (const rules of ["classic", "sprint", "double"])
    for (const size of ["4x4", "5x5", "6x6"]) await (await player({ rules, size })).play("LURD");
  await page.setViewportSize(PHONE);
  await visit("library");
  await expect(part(page, "stats").getByRole("listitem")).toHaveCount(9);
  await expect(page.locator(".entry").nth(1)).toBeInViewport({ ratio: 1 });
  expect(await page.locator("main").evaluate((main) => main.scrollWidth)).toBe(PHONE.width);
  await button(page, "Import…").click();
  await page.getByLabel("Or paste").fill("2 4 0\n0 0 2048");
  await button(page, "Play it").click();
  await expectBoard(page, "12000b");
});

test("files come in by dialog and by drop, each game once, and a bad one stops no other", async ({
  page,
  server,
  visit,
}) => {
  await visit("library");
  await choose(page, "Choose files…", [
    file("bare.json", JSON.stringify({ ...SHORT, ms: undefined })),
    file("<b>坏.json", '{"tilefold":1,"seed":"1","moves":"LX"}'),
    file("timed.json", JSON.stringify(SHORT)),
    file("好", JSON.stringify(SHORT)),
  ]);
  await expect(page.getByRole("dialog")).toContainText("<b>坏.json: Move 2 cannot be played.");
  await expect(page.getByRole("dialog")).toContainText("1 imported, 2 already here, 1 failed");
  await page.getByRole("dialog").getByRole("button", { name: "Close" }).click();
  await expectBoard(page, END);
  expect(await server.api(`games/${gameId(page)}`)).toMatchObject({ title: "bare", time: 60_300 });

  await page.evaluate(() => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File(["2x3 120000"], "dropped"));
    document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
  });
  await expectBoard(page, "120000");
});

test("a folder of old games can be stopped and taken up again, shows at once, and counts in", async ({
  page,
  server,
  visit,
  folder,
}) => {
  await scored(server, 25);
  const old = join(folder, "old");
  mkdirSync(join(old, "2014"), { recursive: true });
  const lines = readFileSync(
    new URL("../../crates/rules/tests/data/seeded.jsonl", import.meta.url),
    "utf8",
  );
  const played = JSON.parse(lines.split("\n")[0]).replay;
  const played_at = "2014-03-09T12:00:00Z";
  writeFileSync(join(old, "2014/a long one.json"), JSON.stringify({ ...played, played_at }));
  writeFileSync(join(old, "short.json"), JSON.stringify({ ...SHORT, played_at }));
  writeFileSync(join(old, ".DS_Store"), "junk");
  await visit("library");
  await page.route(/replays\?.*short/, () => {}, { times: 1 });
  await choose(page, "Choose a folder…", old);
  await expect(page.getByRole("progressbar")).toHaveJSProperty("position", 0.5);
  await button(page, "Stop").click();
  await expect(page.getByRole("dialog")).toContainText("It stopped with 1 file left.");
  await page.keyboard.press("Escape");

  const { url } = server;
  const cdp = await page.context().newCDPSession(page);
  const data = { items: [], files: [old], dragOperationsMask: 1 };
  for (const type of ["dragEnter", "dragOver", "drop"])
    await cdp.send("Input.dispatchDragEvent", { type, x: 200, y: 200, data });
  await expect(part(page, "listAdded")).toContainText("old/short.json 4 moves · 12 points");
  await expect(part(page, "listKnown")).toContainText("old/2014/a long one.json");
  await button(page, "Close").click();
  await expect(page).toHaveURL(`${url}/#/library?sort=added`);
  await expect(part(page, "title")).toHaveText(["short", "a long one"]);
  await expect(part(page, "title").last()).toBeInViewport();

  const { score } = (await server.api("games?sort=moves")).games[0];
  await page.getByRole("link", { name: "Progress" }).click();
  await expect(part(page, "empty")).toContainText("Your imported games can be counted in.");
  await page.getByRole("switch", { name: "Count imported games (2)" }).check();
  await page.reload();
  const points = score.toLocaleString("en");
  await expect(part(page, "figures").locator("dd")).toHaveText(["2", points, points, points, "–"]);
  await expect(part(page, "reached").getByRole("row").last()).toContainText("1 of 1");
  await expect(part(page, "endings").getByRole("row")).toHaveText([/100%\s+1 of 1/]);
  await expect(part(page, "splits").locator("dd").last()).toHaveText(/^1:00\.\d$/);
});

test("the search box takes the room that its buttons leave, after the play screen too", async ({
  page,
  server,
  visit,
}) => {
  await scored(server, 3);
  await page.setViewportSize(PHONE);
  await visit("");
  await expect(page.getByRole("grid")).toBeVisible();
  await tab(page, "Library").click();
  const box = await page.getByRole("searchbox").boundingBox();
  expect(box.width).toBeGreaterThan(PHONE.width / 3);
});

test("the library's own .zip comes home, and a stray board beside it is not stored", async ({
  page,
  server,
  visit,
}) => {
  const [kept, lost] = await scored(server, 2);
  await visit("library");
  await button(page, "Select").click();
  await button(page, "All on this page").click();
  const download = page.waitForEvent("download");
  await button(page, "Export").click();
  const zip = file("games.zip", readFileSync(await (await download).path()));
  await page.keyboard.press("Escape");
  await expect(part(page, "selection")).toBeHidden();
  await remove(server, lost);

  await choose(page, "Choose files…", [zip, file("best.txt", "1024")]);
  await expect(part(page, "summary")).toHaveText("1 imported, 1 already here, 1 passed over");
  await expect(part(page, "listKnown")).toContainText(`games.zip/tilefold-0-${kept.id}.tfold`);
  expect(await total(server)).toBe(2);
  await part(page, "listBoards").getByRole("link", { name: "best.txt" }).click();
  await expect(page).toHaveURL(/#\/board\?cells=1024/);
  await expect(button(page, "Import…")).toBeHidden();

  await visit("library");
  await choose(page, "Choose files…", { ...zip, buffer: zip.buffer.subarray(0, 99) });
  await expect(page.getByRole("dialog")).toContainText("The .zip is damaged or cut short.");
});

test("an export of several leaves out a game that was deleted elsewhere, and names it", async ({
  page,
  server,
  visit,
}) => {
  const [kept, lost] = await scored(server, 2);
  await server.api(`games/${lost.id}`, { title: "Gone" }, "PATCH");
  await visit("library");
  await button(page, "Select").click();
  await button(page, "All on this page").click();
  await remove(server, lost);
  const download = page.waitForEvent("download");
  await button(page, "Export").click();
  expect(readFileSync(await (await download).path(), "latin1")).toContain(`${kept.id}.tfold`);
  await expect(page.getByRole("dialog")).toContainText("Gone · 1 point");
  await expect(part(page, "count")).toHaveText("1–1 of 1");
});

test("a filter that fails is tried again, and a search shows the words that it found", async ({
  page,
  server,
  visit,
}) => {
  const [game] = await scored(server, 3);
  const text = `${"Many words come first. ".repeat(20)}Keep the (corner) full.`;
  await server.api(`games/${game.id}/notes/0`, { text }, "PUT");
  await visit("library");
  await button(page, "Filter").click();
  const busy = { status: 503, json: { code: "busy" } };
  await page.route(/games\?.*size=3x3/, (route) => route.fulfill(busy), { times: 1 });
  await page.getByLabel("Size").selectOption("3x3");
  await expect(part(page, "count")).toHaveText("1–1 of 1");
  await page.getByRole("searchbox").fill("(corner) keep");
  await expect(page.locator(".found")).toHaveText("Move 0: … Keep the (corner) full.");
  await expect(page.locator(".found mark")).toHaveText(["Keep", "(corner)"]);
});

test("my best games have rows of their own under Where games end", async ({
  page,
  server,
  visit,
}) => {
  const real = await server.api("progress");
  const endings = Array.from({ length: 12 }, (_, n) => ({ top: n + 4, second: 1, games: 12 - n }));
  const json = { ...real, games: 78, finished: 78, endings };
  await page.route(/api\/progress/, (route) => route.fulfill({ json }));
  await visit("progress");
  await expect(part(page, "endings")).toContainText(/16384.*32768.*Others/s);
});
