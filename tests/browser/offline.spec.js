// Playing with no server, or a far one, and what becomes of the moves when it is back.

import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { cutOff } from "./cut-off.js";
import { ANSWERS, foldInPage, playTo, REPLAYS } from "./engine.js";
import {
  button,
  expect,
  expectBoard,
  gameId,
  part,
  press,
  ROOT,
  readBoard,
  savedMoves,
  tab,
  test,
} from "./support.js";

const END = "0001000000030011";
const HERE = "Saved on this device";

test("the engine gives the known answers", async ({ page, play }) => {
  await play();
  expect(await page.evaluate(foldInPage, REPLAYS)).toEqual(ANSWERS);
});

test("a key shows its new tile, and so do undo and redo, while the server says nothing", async ({
  page,
  server,
  play,
}) => {
  await play();
  await press(page, "L");
  await savedMoves(page, server, 1);
  await server.pause();
  await press(page, "URDuur");
  await press(page, "r");
  expect((await page.evaluate(readBoard)).read).toBe(END);
  server.resume();
  expect(await savedMoves(page, server, 4)).toBe("LURD");
  expect((await server.api(`games/${gameId(page)}`)).undos).toBe(2);
});

test.describe("cut off", () => {
  test.skip(({ browserName }) => browserName === "firefox", "its driver cannot cut a websocket");

  test("games are played, started, replayed and annotated, and all goes up afterwards", async ({
    page,
    server,
    play,
  }) => {
    const cut = await cutOff(page.context());
    const { id } = await play({});
    await page.evaluate(playTo, 30);
    await savedMoves(page, server, 30);
    await cut(true);
    await page.evaluate(playTo, 40);
    await press(page, "u");
    await expect(part(page, "saved")).toHaveText(HERE);
    const { read } = await page.evaluate(readBoard);
    await page.goto("about:blank");
    await page.goto(server.url);
    await expectBoard(page, read);
    await expect(button(page, "Redo")).toBeEnabled();
    await expect(part(page, "best")).not.toHaveText("0");

    await button(page, "New game").click();
    await page.getByLabel("Seed").fill("42");
    await button(page, "Start").click();
    await expect(part(page, "moves")).toHaveText("0 moves");
    await press(page, "LURD");
    await expectBoard(page, END);
    const second = gameId(page);
    await press(page, "p");
    await page.getByRole("slider").waitFor();
    await press(page, ["ArrowLeft", "b"]);
    await tab(page, "Library").click();
    await expect(part(page, "count")).toHaveText("1–2 of 2");
    await expect(part(page, "partial")).toContainText("only the games on this device");
    await tab(page, "Watch").click();
    await expect(page.locator(".message")).toBeVisible();

    await cut(false);
    await expect.poll(async () => (await server.api("games")).total).toBe(2);
    await expect
      .poll(() => server.api(`games/${id}`))
      .toMatchObject({ ply: 39, undos: 1, cells: read, origin: "standard" });
    expect(await server.api(`games/${second}`)).toMatchObject({
      cells: END,
      origin: "chosen_seed",
    });
    await expect
      .poll(() => server.api(`games/${second}/notes`))
      .toMatchObject({ notes: [{ ply: 3, bookmark: true }] });
    expect((await server.api("me/game")).id).toBe(second);
  });

  test("a move is called saved on this device only once the store has it", async ({
    page,
    play,
  }) => {
    const cut = await cutOff(page.context());
    await play();
    await cut(true);
    await press(page, "L");
    await expect(part(page, "saved")).toHaveText(HERE);
    const { width } = await part(page, "saved").boundingBox();
    // A transaction that goes on reading makes every later one wait.
    await page.evaluate(async () => {
      const icon = document.querySelector("[rel=icon]").href;
      const { resultOf, transact } = await import(new URL("device/store.js", icon));
      await new Promise((started) =>
        transact("readwrite", async ({ values }) => {
          while (!window.isStoreFree) started(await resultOf(values.count()));
        }),
      );
    });
    await press(page, "U");
    await expect(part(page, "moves")).toHaveText("2 moves");
    await expect(part(page, "saved")).toHaveText("Saving on this device");
    expect((await part(page, "saved").boundingBox()).width).toBe(width);
    await page.evaluate(() => Object.assign(window, { isStoreFree: true }).isStoreFree);
    await expect(part(page, "saved")).toHaveText(HERE);
  });

  test("a game that went two ways is kept twice, and the player is told", async ({
    page,
    server,
    play,
    player,
  }) => {
    const cut = await cutOff(page.context());
    const game = await play();
    await press(page, "L");
    await savedMoves(page, server, 1);
    await cut(true);
    await press(page, "UR");
    await expect(part(page, "saved")).toHaveText(HERE);
    await (await player(game)).play("D");
    await cut(false);
    await expect(page.locator(".toast")).toContainText("also played elsewhere");
    await expect(part(page, "subtitle")).toHaveText("From a position");
    await press(page, "D");
    expect(await savedMoves(page, server, 4)).toBe("LURD");
    expect((await server.api(`games/${game.id}/replay.json`)).moves).toBe("LD");
    expect((await server.api("games")).total).toBe(2);
  });

  test("two tabs share one game", async ({ page, server, play }) => {
    const cut = await cutOff(page.context());
    const { id } = await play();
    await press(page, "L");
    await savedMoves(page, server, 1);
    await cut(true);
    const other = await page.context().newPage();
    await other.goto(page.url());
    for (const [at, move, count] of [
      [other, "U", 2],
      [page, "R", 3],
      [other, "D", 4],
    ]) {
      await expect(part(at, "moves")).toContainText(`${count - 1} move`);
      await press(at, move);
    }
    await expectBoard(page, END);
    await other.close();
    await cut(false);
    expect(await savedMoves(page, server, 4)).toBe("LURD");
    expect((await server.api("games")).games.map((game) => game.id)).toEqual([id]);
  });

  for (const [what, breakStore] of Object.entries({
    forbidden: () => Object.defineProperty(window, "indexedDB", { value: undefined }),
    full: () => {
      IDBObjectStore.prototype.put = () => {
        throw new DOMException("", "QuotaExceededError");
      };
    },
  }))
    test(`with a store that is ${what}, play goes on and the page holds on to it`, async ({
      page,
      server,
      play,
    }) => {
      await page.addInitScript(breakStore);
      const cut = await cutOff(page.context());
      const { id } = await play();
      await press(page, "L");
      await savedMoves(page, server, 1);
      await cut(true);
      await press(page, "URD");
      await expect(part(page, "saved")).toHaveText("Not saved");
      await expect(page.locator(".notice")).toContainText("keep this page open");
      const mayLeave = () => dispatchEvent(new Event("beforeunload", { cancelable: true }));
      await tab(page, "Library").click();
      await expect(part(page, "count")).toHaveText("1–1 of 1");
      expect(await page.evaluate(mayLeave)).toBe(false);
      await cut(false);
      await expect.poll(async () => (await server.api(`games/${id}`)).cells).toBe(END);
      await expect.poll(() => page.evaluate(mayLeave)).toBe(true);
    });

  // `TILEFOLD_LONG_GAMES=50` makes them all long.
  test("fifty games go up, some of 20,000 moves", async ({ page, server, play }) => {
    const long = Number(process.env.TILEFOLD_LONG_GAMES ?? 2);
    const lengths = Array.from({ length: 50 }, (_, game) => (game < long ? 20_000 : 200));
    const cut = await cutOff(page.context());
    await play();
    await cut(true);
    await page.evaluate(async (lengths) => {
      const icon = document.querySelector("[rel=icon]").href;
      const { send } = await import(new URL("core/api.js", icon));
      const { HeldGame } = await import(new URL("device/held.js", icon));
      for (const length of lengths) {
        const held = await HeldGame.find((await send("POST", "games", { size: "8x8" })).id);
        for (let i = 0; held.copy.unsaved() < length; i++)
          held.copy.apply(`{"Move":["${"LURD"[i % 4]}",150]}`);
        await held.storeWhole();
      }
    }, lengths);
    await cut(false);
    await page.reload();
    const stored = async () =>
      (await server.api("games?size=8x8&sort=moves")).games.map(({ ply }) => ply);
    await expect.poll(stored, { timeout: 100_000 }).toEqual(lengths);
    expect(await server.api("stats")).toMatchObject([{ size: "8x8", games: 50 }]);
  });

  test("a note that was written on two devices keeps both texts", async ({
    page,
    server,
    play,
  }) => {
    const cut = await cutOff(page.context());
    const { id } = await play();
    await press(page, "L");
    await savedMoves(page, server, 1);
    await cut(true);
    for (const text of ["on the", "on the train"])
      await page.evaluate(
        async ([path, text]) => {
          const icon = document.querySelector("[rel=icon]").href;
          await (await import(new URL("core/api.js", icon))).send("PUT", path, { text });
        },
        [`games/${id}/notes/1`, text],
      );
    await server.api(`games/${id}/notes/1`, { text: "at home" }, "PUT");
    await cut(false);
    await expect
      .poll(() => server.api(`games/${id}/notes`))
      .toMatchObject({ notes: [{ text: "at home\non the train" }] });
  });

  test("a store of version 1 opens, and its waiting moves go up", async ({
    page,
    server,
    play,
  }) => {
    const file = join(ROOT, "tests/golden/browser-store-1.json");
    const cut = await cutOff(page.context());
    await play();
    await expect(part(page, "saved")).toHaveText("Saved");
    await cut(true);
    if (process.env.TILEFOLD_UPDATE) {
      await page.goto(`${server.url}/#/new?seed=42`);
      await expect(part(page, "saved")).toHaveText(HERE);
      await press(page, "LURDup");
      await page.getByRole("slider").waitFor();
      await press(page, "b");
      await expect.poll(async () => (await page.evaluate(tablesOf)).requests).toHaveLength(1);
      writeFileSync(file, `${JSON.stringify(await page.evaluate(tablesOf), null, 1)}\n`);
    }
    const stored = JSON.parse(readFileSync(file, "utf8"));
    await page.goto(`${server.url}/icon.svg`);
    await page.evaluate(tablesOf, stored);
    await cut(false);
    await page.addInitScript(() => {
      const note = () => {
        window.firstSign ||= document.querySelector("[data-part=saved]")?.dataset.state;
      };
      new MutationObserver(note).observe(document, { subtree: true, childList: true });
    });
    await page.goto(server.url);
    expect(await savedMoves(page, server, 3)).toBe("LUR");
    expect(await page.evaluate(() => window.firstSign)).toBe("saving");
    await press(page, "r");
    await expectBoard(page, END);
    await expect
      .poll(() => server.api(`games/${gameId(page)}/notes`))
      .toMatchObject({ notes: [{ ply: 3, bookmark: true }] });
  });
});

/** Runs in the page: the entries of each table of the browser's store, after making it anew from `stored`. */
async function tablesOf(stored) {
  const result = (request) =>
    new Promise((resolve) => request.addEventListener("success", () => resolve(request.result)));
  const [{ name }] = await indexedDB.databases();
  if (stored) await result(indexedDB.deleteDatabase(name));
  const opening = indexedDB.open(name, 1);
  opening.onupgradeneeded = () => {
    for (const [table, entries] of Object.entries(stored)) {
      const made = opening.result.createObjectStore(table);
      for (const [key, value] of entries) made.put(value, key);
    }
  };
  const [database, tables] = [await result(opening), {}];
  for (const table of database.objectStoreNames) {
    const read = database.transaction(table).objectStore(table);
    const [keys, values] = await Promise.all([read.getAllKeys(), read.getAll()].map(result));
    tables[table] = keys.map((key, index) => [key, values[index]]);
  }
  database.close();
  return tables;
}

test("a game that the quota refuses stays on the device, which says why", async ({
  page,
  server,
}) => {
  await page.goto(`${server.url}/#/new?seed=42`);
  await expect(part(page, "moves")).toHaveText("0 moves");
  await press(page, "L");
  await savedMoves(page, server, 1);
  server.key = await page.evaluate(() => localStorage.getItem("tilefold.key"));
  const { id: large } = await server.importLong(300_000);
  const { key } = server;
  await server.kill();
  await press(page, "URD");
  await expect(part(page, "saved")).toHaveText(HERE);
  Object.assign(await server.start("--quota", "1"), { key });
  await expect(page.locator(".notice")).toContainText(/kept on this device.*1 MiB/);
  await tab(page, "Library").click();
  await expect(part(page, "length").first()).toContainText("4 moves");
  const headers = { authorization: `Bearer ${key}` };
  await fetch(`${server.url}/api/games/${large}`, { method: "DELETE", headers });
  await tab(page, "Play").click();
  expect(await savedMoves(page, server, 4)).toBe("LURD");
});
