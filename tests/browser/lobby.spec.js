// Watch: the list of public games, and the bot.

import { button, expect, expectBoard, gameId, part, press, tab, test } from "./support.js";

test("with nobody playing there is a moving board at once, and every control has a label", async ({
  page,
  server,
  visit,
}) => {
  await visit("watch");
  await expect(part(page, "empty")).toBeVisible();
  const first = await part(page, "recordingScore").textContent();
  await expect(part(page, "recordingScore")).not.toHaveText(first);
  await expect(page.locator("label")).toHaveText([/^Speed/, "Open a friend's link"]);
  expect((await server.api("games")).total).toBe(0);
});

test("a game that is made public says so, and is listed, moving, and as mine", async ({
  page,
  server,
  play,
  stranger,
}) => {
  await play();
  await stranger.goto(`${server.url}/#/watch`);
  await expect(part(stranger, "empty")).toBeVisible();
  await button(page, "Share").click();
  await page.getByRole("checkbox", { name: "Public" }).check();
  await button(page, "Close").click();
  await expect(page.locator(".facts").getByText("Public")).toBeVisible();
  await expect(part(stranger, "name")).toHaveText("Anonymous");
  await press(page, "LURD");
  await expect(part(stranger, "score")).toHaveText("12");
  await expect(part(stranger, "state")).toHaveText("Live");
  await expect(part(page, "watchers")).toHaveText("");
  expect((await server.api("lobby"))[0].watchers).toBe(0);
  await part(stranger, "link").click();
  await expectBoard(stranger, "0001000000030011");
  await expect(part(page, "watchers")).toHaveText("1 watching");

  await tab(page, "Watch").click();
  await expect(part(page, "name")).toHaveText("My game");
});

test("games in play come first, and one that has ended is marked", async ({
  server,
  player,
  stranger,
}) => {
  const ending = await player({ size: "2x2", start: "aa67", public: true, name: "Ends" });
  await stranger.goto(`${server.url}/#/watch`);
  await expect(part(stranger, "name")).toHaveText("Ends");
  await ending.play("L");
  await expect(part(stranger, "state")).toHaveText("Game over");
  for (let i = 0; i < 12; i++) await player({ public: true, name: "Idle" });
  await (await player({ public: true, name: "Moves" })).play("LURD");
  await expect(part(stranger, "name")).toHaveText(["Moves", ...Array(11).fill(/Idle|Ends/)]);
  await expect(part(stranger, "state").first()).toHaveText("Live");
});

test("a bot that is only listed stops, says so to whoever comes back, and offers another", async ({
  page,
  server,
  visit,
}) => {
  await visit("watch");
  await page.getByLabel("Speed").selectOption("10");
  await button(page, "Watch the bot").click();
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("Bot");
  await expect(part(page, "length")).toHaveText(/\d\d/);
  await expect(part(page, "botStopped")).toBeHidden();
  const id = gameId(page);
  await tab(page, "Watch").click();
  await expect(part(page, "name")).toHaveText("Bot");
  await expect(part(page, "empty")).toBeVisible({ timeout: 90_000 });

  await visit(`g/${id}`);
  await expect(part(page, "botNews")).toContainText("The bot stopped");
  await button(page, "Watch another").click();
  await expect(part(page, "subtitle")).toContainText("Playing now");
  expect(gameId(page)).not.toBe(id);
  expect(await server.api("stats")).toEqual([]);
});

test("the ninth bot starts like the first", async ({ page, visit }) => {
  await visit("watch");
  for (let i = 0; i < 9; i++) {
    await page.getByLabel("Speed").selectOption("1");
    await button(page, "Watch the bot").click();
    await expect(part(page, "subtitle")).toContainText("Playing now");
    await tab(page, "Watch").click();
  }
});
