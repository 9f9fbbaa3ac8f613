// Ways in which a player could lose a game, a note or unfinished work, and does not.

import {
  button,
  choose,
  expect,
  expectBoard,
  part,
  press,
  readBoard,
  tab,
  test,
} from "./support.js";

const GAME = { tilefold: 1, size: "6x6", seed: "42", moves: "LURD".repeat(5) };

/** Games titled "game 0", "game 1" and so on, with that many points. */
const titled = (server, length) =>
  Promise.all(
    Array.from({ length }, async (_, n) => {
      const { id } = await server.api("games", { seed: "1", start_score: n });
      return server.api(`games/${id}`, { title: `game ${n}` }, "PATCH");
    }),
  );

const titles = async (server) =>
  (await server.api("games?sort=score&limit=100")).games.map(({ title }) => title);
const inDialog = (page, name) => page.getByRole("dialog").getByRole("button", { name });
const cells = async (page) => (await page.evaluate(readBoard)).read;

/** Until the returned function is called, deletions get no reply. With `arrive`, the server does get them. */
async function cutDeletions(page, { arrive }) {
  const pattern = /games\/\w+\?undoable/;
  await page.route(pattern, async (route) => {
    if (arrive) await route.fetch();
    await route.abort();
  });
  return () => page.unroute(pattern);
}

test("Retry deletes the game that Delete was pressed on, whatever is listed by then", async ({
  page,
  server,
  visit,
}) => {
  await titled(server, 3);
  await visit("library?sort=score");
  const mend = await cutDeletions(page, { arrive: false });
  await button(page, "Delete").first().click();
  await expect(button(page, "Retry")).toBeVisible();
  await expect(button(page, "Undo")).toBeHidden();
  await mend();
  await page.getByRole("searchbox").fill("0");
  await expect(part(page, "title")).toHaveText(["game 0"]);
  await button(page, "Retry").click();
  await expect.poll(() => titles(server)).toEqual(["game 1", "game 0"]);
});

for (const count of [1, 10]) {
  test(`with the replies to ${count} deletions lost, Retry takes no other game and Undo has them all`, async ({
    page,
    server,
    visit,
  }) => {
    await titled(server, 12);
    const all = await titles(server);
    await visit("library?sort=score");
    const mend = await cutDeletions(page, { arrive: true });
    if (count === 1) await button(page, "Delete").first().click();
    else {
      await button(page, "Select").click();
      for (let i = 0; i < count; i++) await page.getByRole("checkbox").nth(i).check();
      await page.locator("[data-do=deleteSelected]").click();
    }
    await expect(button(page, "Retry")).toBeVisible();
    await expect(button(page, "Undo")).toBeVisible();
    await mend();
    await button(page, "Retry").click();
    await expect(button(page, "Undo")).toBeFocused();
    await expect(part(page, "deleted")).toContainText(`Deleted ${count} game`);
    expect(await titles(server)).toEqual(all.slice(count));
    await button(page, "Undo").click();
    await expect(button(page, "Undo")).toBeHidden();
    expect(await titles(server)).toEqual(all);
  });
}

test("Delete asks before it takes selected games that are out of view", async ({
  page,
  server,
  visit,
}) => {
  await titled(server, 25);
  await visit("library?sort=score");
  await button(page, "Select").click();
  await button(page, "All on this page").click();
  await page.getByRole("searchbox").fill("game 0");
  await expect(part(page, "title")).toHaveText(["game 20", "game 10", "game 0"]);
  await page.getByRole("checkbox").last().check();
  await page.locator("[data-do=deleteSelected]").click();
  await expect(page.getByRole("dialog")).toContainText("22 selected games are not in view.");
  await inDialog(page, "Cancel").click();
  expect(await titles(server)).toHaveLength(25);
  await page.locator("[data-do=deleteSelected]").click();
  await inDialog(page, "Delete").click();
  await expect(part(page, "deleted")).toHaveText("Deleted 25 games.");
});

test("a note over its limit shows the limit, and stays whole until it is shortened", async ({
  page,
  server,
  visit,
}) => {
  const { id } = await server.api("replays", GAME);
  const box = page.getByLabel("Note on this position");
  await visit(`g/${id}/3`);
  await button(page, "Note").click();
  await box.fill("好".repeat(1200));
  await expect(part(page, "noteState")).toHaveText("Not saved · 1,200 of 1,000 characters");
  await tab(page, "Library").click();
  await expect(part(page, "count")).toBeVisible();
  await page.goBack();
  await expect(box).toHaveValue("好".repeat(1200));
  await box.fill("好".repeat(1000));
  await expect(part(page, "noteState")).toHaveText("1,000 of 1,000 characters");
  expect((await server.api(`games/${id}/notes`)).notes[0].text).toHaveLength(1000);

  await button(page, "Change the title").click();
  await expect(page.getByRole("textbox", { name: "Title" })).toBeFocused();
  await page.keyboard.insertText("x".repeat(100));
  await expect(page.getByRole("alert")).toHaveText("At most 80 characters fit here.");
});

test("tried moves outlast a dialog, another screen and a reload", async ({
  page,
  server,
  visit,
}) => {
  const { id } = await server.api("replays", GAME);
  await visit(`g/${id}/3`);
  await button(page, "Try a move").click();
  await press(page, "RDLUR");
  await expect(part(page, "lineMoves")).toContainText("5 moves");
  const tried = await cells(page);
  for (const [away, back] of [
    [() => choose(page, "Export"), () => inDialog(page, "Cancel").click()],
    [() => choose(page, "Share"), () => inDialog(page, "Close").click()],
    [
      () => choose(page, "Set up"),
      () =>
        part(page, "palette")
          .waitFor()
          .then(() => page.goBack()),
    ],
    [() => page.reload(), () => {}],
  ]) {
    await away();
    await back();
    await expect(part(page, "lineMoves")).toContainText("5 moves");
    await expectBoard(page, tried);
  }
  await button(page, "Undo").click();
  await expect(part(page, "lineMoves")).toContainText("4 moves");
  await button(page, "Back to the game").click();
  await page.reload();
  await expect(button(page, "Try a move")).toBeVisible();
});

test("a drill's attempt is still there after a look at it on the board", async ({
  page,
  visit,
}) => {
  await visit(`drill?cells=${"0000001".padEnd(16, "0")}&size=4x4&moves=50`);
  await expect(part(page, "status")).toContainText("Move with");
  await press(page, "LR");
  await expect(part(page, "status")).toContainText("2 moves");
  const reached = await cells(page);
  await page.getByRole("link", { name: "Set up" }).click();
  await expect(part(page, "palette")).toBeVisible();
  await page.goBack();
  await expect(part(page, "status")).toContainText("2 moves");
  await expectBoard(page, reached);
});

test("the draft of an analysis is still there after another screen", async ({
  page,
  server,
  visit,
}) => {
  await visit(`g/${(await server.importLong(200)).id}/0`);
  // The analysis gets no further than its draft, so the server has none stored.
  await page.route("**/analysis/stored", (route) => route.abort());
  await page.route(/analysis(\?|$)/, async (route) => {
    const lines = (await (await route.fetch()).text()).trim().split("\n");
    await route.fulfill({ body: `${lines.slice(0, -1).join("\n")}\n` });
  });
  await button(page, "Analyse").click();
  await expect(part(page, "draft")).toBeVisible();
  await tab(page, "Library").click();
  await expect(part(page, "count")).toBeVisible();
  await page.goBack();
  await expect(part(page, "draft")).toBeVisible();
  await expect(button(page, "Analyse")).toBeVisible();
});

test("an earlier key is still one press away after the browser has cleared its storage", async ({
  page,
  server,
}) => {
  const keptWith = (count) =>
    page.waitForResponse(
      (response) =>
        response.url().endsWith("/api/key") &&
        response.request().postDataJSON()?.earlier.length === count,
    );
  const advanced = async () => {
    await button(page, "Settings").click();
    await page.getByText("Advanced").click();
  };
  await page.goto(server.url);
  await page.getByRole("grid").waitFor();
  await press(page, "LURD");
  await expect(part(page, "moves")).toHaveText(/^[2-4]/);
  await expect(part(page, "saved")).toHaveText("Saved");
  const first = await page.evaluate(() => localStorage["tilefold.key"]);
  await advanced();
  await page.getByLabel("Paste a key").fill("another key of mine");
  await button(page, "Use this key").click();
  await Promise.all([keptWith(1), button(page, "Switch key").click()]);
  await page.evaluate(() => localStorage.clear());
  await page.reload();
  await page.getByRole("grid").waitFor();
  await advanced();
  await button(page, `Back to key …${first.slice(-4)} · 1 game`).click();
  await expect.poll(() => page.evaluate(() => localStorage["tilefold.key"])).toBe(first);
});

test("a deleted game can be brought back after a reload", async ({ page, server, visit }) => {
  await titled(server, 2);
  await visit("library?sort=score");
  await expect(part(page, "title")).toHaveCount(2);
  await expect(part(page, "recentlyDeleted")).toBeHidden();
  await button(page, "Delete").first().click();
  await expect(button(page, "Undo")).toBeFocused();
  await page.reload();
  await page.getByText("Recently deleted (1)").click();
  await expect(part(page, "deletedGames")).toContainText("game 1");
  await button(page, "Bring back").click();
  await expect(part(page, "title")).toHaveText(["game 1", "game 0"]);
  await expect(part(page, "recentlyDeleted")).toBeHidden();
});

test("a note that two tabs write has both texts, and the second is told", async ({
  page,
  server,
  visit,
}) => {
  const { id } = await server.api("replays", GAME);
  const stored = async () => (await server.api(`games/${id}/notes`)).notes[0]?.text;
  await visit(`g/${id}/3`);
  const other = await page.context().newPage();
  await other.goto(page.url());
  const [first, second] = [other, page].map((tab) => tab.getByLabel("Note on this position"));
  for (const tab of [other, page]) await button(tab, "Note").click();
  await expect(second).toBeEditable();
  await first.fill("From the first tab");
  await expect.poll(stored).toBe("From the first tab");
  await second.fill("From the second");
  await expect(page.locator(".toast")).toContainText("It now has both texts.");
  await expect(second).toHaveValue("From the first tab\nFrom the second");
  await expect.poll(stored).toBe("From the first tab\nFrom the second");

  // Lines that both texts have come once.
  await first.fill("From the first tab\nMore");
  await expect.poll(stored).toBe("From the first tab\nFrom the second\nMore");
  await page.reload();
  await expect(second).toHaveValue(/More$/);

  // A reply that is lost makes the tab meet its own text, which is no conflict.
  await expect(part(page, "noteState")).toBeEmpty();
  await page.route("**/notes/3", (route) => route.fetch().then(() => route.abort()), { times: 1 });
  await second.fill("Only this");
  await expect(part(page, "noteState")).toBeEmpty();
  expect(await stored()).toBe("Only this");
});
