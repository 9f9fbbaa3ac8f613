// What the device holds when two things overlap: two tabs, or a change and a request on its way.

import { cutOff } from "./cut-off.js";
import { button, expect, gameId, part, press, savedMoves, test } from "./support.js";

const HERE = "Saved on this device";

/** Makes a request as a screen does. With `isOwn`, the device answers it even if the server is there. */
const ask = (page, method, path, body, isOwn = false) =>
  page.evaluate(
    async ([method, path, body, isOwn]) => {
      const icon = document.querySelector("[rel=icon]").href;
      const { answer } = await import(new URL(`device/${isOwn ? "routes" : "front"}.js`, icon));
      return (await answer(path, { method, body: body && JSON.stringify(body) })).json();
    },
    [method, path, body, isOwn],
  );

async function countWaiting() {
  const icon = document.querySelector("[rel=icon]").href;
  const { waitingRequests } = await import(new URL("device/outbox.js", icon));
  return (await waitingRequests()).length;
}

const hide = (page) =>
  page.evaluate(() => Object.defineProperty(document, "hidden", { value: true }));

/** Runs `meanwhile` between the server's first answer to such a request and its arrival. */
const beforeReply = (page, pattern, meanwhile) =>
  page.route(
    pattern,
    async (route) => {
      const response = await route.fetch();
      await meanwhile();
      await route.fulfill({ response });
    },
    { times: 1 },
  );

const remove = (server, id) =>
  fetch(`${server.url}/api/games/${id}`, {
    method: "DELETE",
    headers: { authorization: `Bearer ${server.key}` },
  });

async function allMoves(server) {
  const { games } = await server.api("games");
  const replays = await Promise.all(games.map(({ id }) => server.api(`games/${id}/replay.json`)));
  return replays.map(({ moves }) => moves).sort();
}

let cut, id;

test.beforeEach(async ({ page, server, play }) => {
  cut = await cutOff(page.context());
  ({ id } = await play());
  await press(page, "L");
  await savedMoves(page, server, 1);
});

async function playInOtherTab(page, other, keys, count) {
  await other.goto(page.url());
  await expect(part(other, "moves")).toBeVisible();
  await press(other, keys);
  await expect(part(other, "moves")).toHaveText(`${count} moves`);
  await expect(part(other, "saved")).toHaveText(HERE);
  await other.close();
}

test("a hidden tab that hears of a deletion leaves another tab's waiting moves", async ({
  page,
  server,
}) => {
  await hide(page);
  const other = await page.context().newPage();
  await (await cutOff(other))(true);
  await playInOtherTab(page, other, "UR", 3);
  await remove(server, id);
  await expect.poll(() => allMoves(server)).toEqual(["LUR"]);
});

test("a hidden tab makes no fork of a move that another tab has undone", async ({
  page,
  server,
}) => {
  await cut(true);
  await press(page, "U");
  await expect(part(page, "saved")).toHaveText(HERE);
  await hide(page);
  await playInOtherTab(page, await page.context().newPage(), "uDR", 3);
  await cut(false);
  await expect(part(page, "saved")).toHaveText("Saved");
  expect(await allMoves(server)).toEqual(["LDR"]);
});

test("a move that is played while the server says that the game is gone brings it back", async ({
  page,
  server,
}) => {
  await cut(true);
  await page.evaluate(async (id) => {
    const icon = document.querySelector("[rel=icon]").href;
    await (await import(new URL("device/games.js", icon))).countHint(id);
  }, id);
  await remove(server, id);
  await beforeReply(page, "**/copy", () => press(page, "U"));
  await cut(false);
  await expect.poll(() => allMoves(server)).toEqual(["LU"]);
});

test("a move that is played as the game becomes a fork waits only in the fork", async ({
  page,
  server,
  player,
}) => {
  await cut(true);
  await press(page, "U");
  await (await player({ id })).play("D");
  // The page is moving the game's requests to the fork when it next reads them in order to write.
  await page.evaluate(() => {
    const { getAll } = IDBObjectStore.prototype;
    IDBObjectStore.prototype.getAll = function (...range) {
      if (this.name === "requests" && this.transaction.mode === "readwrite") {
        IDBObjectStore.prototype.getAll = getAll;
        dispatchEvent(new KeyboardEvent("keydown", { code: "ArrowRight" }));
      }
      return getAll.apply(this, range);
    };
  });
  // Anything may ask for the game by its old id while it moves.
  await page.evaluate(async (id) => {
    const icon = document.querySelector("[rel=icon]").href;
    const { uploadOf } = await import(new URL("device/exchange.js", icon));
    addEventListener("tilefold-moved", () => uploadOf(id), { once: true });
  }, id);
  const sentTo = [];
  page.on("requestfinished", (request) => sentTo.push(request.url()));
  await cut(false);
  await expect.poll(() => gameId(page)).not.toBe(id);
  expect(await savedMoves(page, server, 3)).toBe("LUR");
  expect((await ask(page, "GET", "games")).total).toBe(2);
  expect(sentTo.filter((url) => url.endsWith(`${id}/copy`))).toHaveLength(1);
});

test("a note that two tabs write with no server has both texts", async ({ page, server }) => {
  await cut(true);
  const other = await page.context().newPage();
  for (const tab of [page, other]) {
    await tab.goto(`${server.url}/#/g/${id}/1`);
    await button(tab, "Note").click();
    await expect(tab.getByLabel("Note on this position")).toBeEditable();
  }
  await other.getByLabel("Note on this position").fill("first");
  await expect
    .poll(() => ask(page, "GET", `games/${id}/notes`))
    .toMatchObject({ notes: [{ text: "first" }] });
  await page.getByLabel("Note on this position").fill("second");
  await expect(page.getByLabel("Note on this position")).toHaveValue("first\nsecond");
  await cut(false);
  const stored = async () => (await server.api(`games/${id}/notes`)).notes[0]?.text;
  await expect.poll(stored).toBe("first\nsecond");
  await page.getByLabel("Note on this position").fill("third");
  await expect.poll(stored).toBe("third");
});

test("a note that is changed while it goes up keeps another device's text and bookmark", async ({
  page,
  server,
}) => {
  const path = `games/${id}/notes/1`;
  await server.api(path, { text: "at home", bookmark: true }, "PUT");
  await beforeReply(page, `**/${path}`, () => ask(page, "PUT", path, { text: "one\ntwo" }, true));
  await ask(page, "PUT", path, { text: "one" }, true);
  await expect
    .poll(() => server.api(`games/${id}/notes`))
    .toMatchObject({ notes: [{ text: "at home\none\ntwo", bookmark: true }] });
});

for (const [when, meanwhile] of Object.entries({
  "its own bookmark goes up": async (page, _, path) => {
    await beforeReply(page, `**/${path}`, () => ask(page, "PUT", path, { text: "new" }, true));
    await ask(page, "PUT", path, { bookmark: true }, true);
  },
  "another device sets its bookmark": async (page, server, path) => {
    await server.api(path, { bookmark: true }, "PUT");
    await ask(page, "PUT", path, { text: "new" }, true);
  },
  "an earlier text goes up": async (page, _, path) => {
    await beforeReply(page, `**/${path}`, () => ask(page, "PUT", path, { text: "new" }, true));
    await ask(page, "PUT", path, { text: "draft", bookmark: true }, true);
  },
}))
  test(`a note that is rewritten while ${when} has only the new text`, async ({ page, server }) => {
    const path = `games/${id}/notes/1`;
    const stored = async () => (await server.api(`games/${id}/notes`)).notes;
    await ask(page, "PUT", path, { text: "old" }, true);
    await expect.poll(stored).toMatchObject([{ text: "old" }]);
    await expect.poll(() => page.evaluate(countWaiting)).toBe(0);
    await meanwhile(page, server, path);
    await expect.poll(stored).toMatchObject([{ text: "new", bookmark: true }]);
  });

test("a game that waits is listed only by a search that finds it", async ({ page }) => {
  await page.route("**/copy", (route) =>
    route.fulfill({ status: 413, json: { code: "too_large" } }),
  );
  await ask(page, "POST", "games", { seed: "7" }, true);
  expect((await ask(page, "GET", "games")).total).toBe(2);
  expect((await ask(page, "GET", "games?search=nothing")).games).toEqual([]);
});

test("with a full store, a new game is counted once in the bests", async ({ page }) => {
  await page.evaluate(() => {
    IDBObjectStore.prototype.put = () => {
      throw new DOMException("", "QuotaExceededError");
    };
  });
  await ask(page, "GET", "stats");
  await cut(true);
  await page.evaluate(() => void Object.assign(location, { hash: "#/new" }));
  await expect(part(page, "moves")).toHaveText("0 moves");
  await press(page, "LURD");
  for (const _ of ["first", "again"])
    expect(await ask(page, "GET", "stats")).toMatchObject([{ games: 1 }]);
});
