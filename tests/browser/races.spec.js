// Races: live ones, challenges, the daily, and bots.

import { test } from "./desktop.js";
import { agree, audit, enterAs, join, names, phase, raceId } from "./racing.js";
import {
  button,
  expect,
  expectBoard,
  part,
  press,
  savedMoves,
  sharedLink,
  tab,
} from "./support.js";

const TO_THE_END = "LURD".repeat(12);

/** Each row of the app's standings, as its rank, name and points. */
const standingsIn = (app) =>
  app.evaluate(() =>
    [...document.querySelectorAll("[data-part=standings] li")].map((row) =>
      ["rank", "name", "points"]
        .map((name) => row.querySelector(`[data-part=${name}]`).textContent)
        .join(" "),
    ),
  );

test("the app hosts two phones, from the link to the podium and a rematch", async ({
  app,
  browser,
}) => {
  test.slow();
  const contexts = await Promise.all(
    [1, 2].map(() => browser.newContext({ viewport: { width: 360, height: 640 } })),
  );
  const [mei, sam] = await Promise.all(contexts.map((context) => context.newPage()));
  await app.launch();
  await app.click("nav [data-part=race]");
  await app.click("[data-do=friends]");
  await app.until("[name=goal]");
  await app.evaluate(() => {
    for (const [name, value] of Object.entries({ rows: "2", cols: "2", goal: "10" }))
      document.querySelector(`[name=${name}]`).value = value;
  });
  await app.click("dialog [type=submit]");
  await app.expectText("[data-part=reach]", "Only this computer");
  await app.click("[name=network]");
  await app.expectText("[data-part=reach]", "Anyone on this network");
  await app.expectText(".invite h2:not([hidden])", "Scan or open");
  await app.until(".invite img[src]");
  const link = new URL(await app.evaluate(() => document.querySelector("[name=link]").value));
  link.hostname = "127.0.0.1";
  await app.click("[name=name]");
  app.keys("A", "d", "a", "Return");
  await join(mei, link.href, "Mei");
  await join(sam, link.href, "<b>Sam");
  await expect(names(mei)).toHaveCount(3);
  await expect(mei.getByText("Waiting for the host")).toBeVisible();
  await app.expectText("[data-part=standings]", "<b>Sam");

  await app.click("[data-do=start]");
  await expect(part(mei, "countdown")).toHaveText(/[123]/);
  await phase(mei, "running");
  await app.until("[data-phase=running]");
  const start = await app.cells();
  for (const phone of [mei, sam]) await expectBoard(phone, start);
  await press(mei, TO_THE_END.repeat(3));
  await expect(mei.getByText("You are done.")).toBeVisible();
  const score = await part(mei, "score").textContent();
  await expect.poll(() => standingsIn(app)).toContain(`1 Mei ${score}`);
  await agree(sam, "Give up");
  app.keys(...Array(30).fill(["Left", "Up", "Right", "Down"]).flat());

  // The same moves on the same tiles give the same score. Some deals end without a merge.
  await app.until("[data-phase=finished]");
  await phase(sam, "finished");
  for (const [name, result] of [
    ["Ada", `${score} =1`],
    ["Mei", `${score} =1`],
    ["<b>Sam", score === "0" ? "0 =1" : "0 3"],
  ])
    await expect(part(sam, "podium").locator("li", { hasText: name })).toContainText(result);
  await app.click("[data-do=rematch]");
  await app.until("[data-phase=waiting]");
  for (const phone of [mei, sam]) {
    await expect(phone).not.toHaveURL(link.href);
    await expect(names(phone)).toHaveCount(3);
  }
  await app.click("[data-do=start]");
  await phase(sam, "running");
  await press(sam, TO_THE_END.repeat(3));
  await expect(sam.getByText("You are done.")).toBeVisible();
  const second = await part(sam, "score").textContent();
  await expect.poll(() => standingsIn(app)).toContain(`1 <b>Sam ${second}`);
  for (const context of contexts) await context.close();
});

test("a spectator sees every board, enlarges one, and afterwards scrubs them together", async ({
  page,
  server,
  player,
  stranger,
}) => {
  const race = await server.api("races", { live: true, title: "Friday" });
  const url = `${server.url}/r/${race.id}`;
  const ada = await player(await server.api(`races/${race.id}/entries`, { name: "Ada" }));
  await join(stranger, url, "Mei");
  const sockets = [];
  page.on("websocket", (socket) => sockets.push(socket.url()));
  await page.goto(url);
  await expect(names(page)).toHaveCount(2);
  await audit(page);
  await server.api(`races/${race.id}/start`, {});
  await phase(stranger, "running");
  await ada.play("LURD".repeat(5));
  await press(stranger, "DRUL");
  const rows = async () =>
    Object.fromEntries(
      (await server.api(`races/${race.id}`)).standings.map((row) => [row.name, row]),
    );
  await expect(async () => {
    const { Mei } = await rows();
    expect(Mei.ply).toBeGreaterThan(1);
    await page.getByRole("button", { name: /Mei/ }).click();
    await expect(part(page, "scoreLabel")).toHaveText("Mei");
  }).toPass();
  await expect(part(page, "standings").locator(".board")).toHaveCount(2);
  await audit(stranger);
  await server.api(`races/${race.id}/finish`, {});
  await phase(page, "finished");
  const { Ada, Mei } = await rows();
  await expectBoard(page, Mei.cells);
  expect(sockets).toHaveLength(1);

  await page.getByRole("combobox").selectOption("ply");
  await page.getByRole("slider").fill("1");
  await expectBoard(page, (await server.api(`games/${Mei.game}?at=1`)).cells);
  await page.getByRole("button", { name: /Ada/ }).click();
  await expectBoard(page, (await server.api(`games/${Ada.game}?at=1`)).cells);
  await page.getByRole("combobox").selectOption("time");
  await expectBoard(page, Ada.cells);
  await page.getByRole("slider").fill("0");
  await expect(part(page, "points")).toHaveText(["0", "0"]);
  await audit(page);

  await button(page, "Share").click();
  await page.getByLabel("What to share").selectOption("/overlay");
  await stranger.goto(await page.getByRole("textbox", { name: "Link" }).inputValue());
  await expect(stranger.locator(".board")).toHaveCount(2);
  await expect(stranger.getByRole("button")).toHaveCount(0);
  await expect(stranger.locator("body")).toHaveCSS("background-color", "rgba(0, 0, 0, 0)");
  const next = await server.api(`races/${race.id}/rematch`, {});
  await expect(stranger).toHaveURL(new RegExp(`${next.id}/overlay$`));

  await page.evaluate((key) => localStorage.setItem("tilefold.key", key), server.key);
  await tab(page, "Library").click();
  await expect(part(page, "races").getByRole("listitem").last()).toContainText(
    `No. ${Ada.rank} of 2`,
  );
});

test("a challenge names its sender and score, compares each move, and its link returns to the attempt", async ({
  page,
  server,
  play,
  stranger,
}) => {
  await play({ seed: "42", name: "Ada" });
  await press(page, "LURD");
  await savedMoves(page, server, 4);
  const url = await sharedLink(page, "challenge");
  await join(stranger, url, "Mei");
  await expect(stranger.getByRole("heading", { level: 1 })).toHaveText("A challenge from Ada");
  await expect(part(stranger, "news")).toHaveText("The score to beat is 12.");
  await expectBoard(stranger, "0010000000010000");
  await press(stranger, "LURD");
  await expectBoard(stranger, "0001000000030011");
  await expect(part(stranger, "pace")).toHaveText("Level with Ada at this move");
  await expect(part(stranger, "points")).toHaveText(["12", "12"]);
  await stranger.goto("about:blank");
  await stranger.goto(url);
  await expectBoard(stranger, "0001000000030011");
  await expect(part(stranger, "myStage")).toBeVisible();
  await press(stranger, "uL");
  await expect(part(stranger, "pace")).toHaveText("4 ahead of Ada at this move");
  await expect(part(stranger, "points")).toHaveText(["16", "12"]);
  await agree(stranger, "Give up");
  await expect(part(stranger, "news")).toHaveText("You beat Ada by 4.");

  await tab(page, "Race").click();
  await page.getByRole("link", { name: "A challenge from Ada" }).click();
  await expect(part(page, "standings")).toHaveText(/Mei\s+16/);
  await expect(part(page, "news")).toHaveText("Mei beat you by 4.");
});

test("the daily has one attempt, a streak, past days and a result to copy, and Play leads back to my own game", async ({
  page,
  play,
}) => {
  const { cells } = await play();
  await page.evaluate(() => {
    navigator.clipboard.writeText = async (text) => Object.assign(window, { copied: text });
  });
  await tab(page, "Race").click();
  await expect(part(page, "count")).toContainText("will be listed here");
  await audit(page);
  await page.getByRole("link", { name: "Play the daily" }).click();
  await button(page, "Join").click();
  await expect(part(page, "news")).toContainText("first move");
  await press(page, "LURD");
  await agree(page, "Give up");
  await expect(part(page, "subtitle")).toContainText("1 day in a row");
  await button(page, "Copy result").click();
  expect(await page.evaluate(() => window.copied)).toMatch(
    /^Tilefold daily \d{4}-\d\d-\d\d: \d+ points, top tile \d+, no\. 1 of 1 · 1 day in a row$/,
  );
  await expect(part(page, "entry")).toBeHidden();
  await audit(page);
  await page.getByRole("link", { name: "Day before" }).click();
  await phase(page, "finished");
  await expect(part(page, "count")).toHaveText("0 players");
  await tab(page, "Library").click();
  await expect(part(page, "raceStats")).toContainText("1 game");
  await expect(part(page, "stats")).toBeEmpty();
  await expect(part(page, "games").getByRole("link", { name: "Race" })).toHaveCount(1);
  await audit(page);
  await part(page, "games").getByRole("link", { name: "Replay" }).first().click();
  await button(page, "Race").click();
  await expect(part(page, "subtitle")).toContainText("1 day in a row");
  await tab(page, "Play").click();
  await expect(page.locator(".playing")).toBeVisible();
  await expectBoard(page, cells);
});

test("alone I race a bot, and am told why there is no best game to race yet", async ({
  page,
  server,
  visit,
}) => {
  await visit("races");
  await button(page, "Choose an opponent").click();
  await page.getByLabel("Goal").selectOption("Most points in 1:00");
  await page.getByLabel("Opponent").selectOption("ghost");
  await button(page, "Start").click();
  await expect(page.getByRole("alert")).toContainText("Play a game with these rules");
  await page.getByLabel("Opponent").selectOption("medium");
  await button(page, "Start").click();
  await phase(page, "running");
  await expect(part(page, "clockLabel")).toHaveText("Time left");
  await expect(part(page, "clock")).toHaveText(/0:[1-5]\d/);
  await expect(part(page, "standings").locator("li").first()).toHaveText(/Medium bot\s+[1-9]/);
  await agree(page, "Give up");
  await expect(part(page, "news")).toHaveText("No. 2 of 2");
  expect((await server.api("races")).races.map(({ id }) => id)).toEqual([raceId(page)]);
  await expect(part(page, "clock")).toHaveText("1:00");
  await button(page, "Rematch").click();
  await phase(page, "running");
  await expect(names(page)).toHaveCount(2);
});

test("a host removes an entrant, who cannot come back", async ({
  page,
  server,
  visit,
  stranger,
}) => {
  const { id } = await server.api("races", { live: true });
  await join(stranger, `${server.url}/#/r/${id}`, "Mei");
  await visit(`r/${id}`);
  await agree(page, "Remove Mei");
  await expect(names(page)).toHaveCount(0);
  await expect(part(stranger, "news")).toContainText("The host has removed you");
  await expect(button(stranger, "Join")).toBeHidden();
});

test("a race goes on after the server is killed", async ({ page, server, visit }) => {
  const from = (await server.api("games", { size: "8x8", seed: "1" })).id;
  const { id } = await server.api("races", { live: true, from });
  const game = await server.api(`races/${id}/entries`, {});
  await server.api(`races/${id}/start`, {});
  await visit(`g/${game.id}`);
  await phase(page, "running");
  await expect(page).toHaveURL(new RegExp(`#/r/${id}$`));
  await expect(part(page, "myStage")).toBeVisible();
  await server.kill();
  await expect(part(page, "news")).toContainText("Connection lost");
  await server.start();
  await expect(part(page, "news")).toContainText("The score to beat");
  await press(page, "LURD");
  await expect.poll(async () => (await server.api(`races/${id}`)).standings[0].ply).toBe(4);
});

test("long standings come in pages, each with my own row", async ({ page, server, visit }) => {
  const { id } = await server.api("races", {});
  await server.api(`races/${id}/entries`, { name: "Ada" });
  await Promise.all(Array.from({ length: 104 }, (_, i) => enterAs(server, id, i)));
  await visit(`r/${id}`);
  await expect(part(page, "count")).toContainText("105 players");
  await expect(names(page).filter({ hasText: "Ada (you)" })).toHaveCount(1);
  await button(page, "Next").click();
  await expect.poll(() => names(page).count()).toBeLessThan(7);
  await expect(names(page).filter({ hasText: "Ada (you)" })).toHaveCount(1);
  await button(page, "Previous").click();
  await expect.poll(() => names(page).count()).toBeGreaterThan(99);
});

test("a host deletes a race, unless another person has entered", async ({
  page,
  server,
  visit,
  stranger,
}) => {
  const [entered, empty] = [
    await server.api("races", { live: true }),
    await server.api("races", { live: true }),
  ];
  await visit(`r/${entered.id}`);
  await expect(button(page, "Delete the race")).toBeVisible();
  await stranger.goto(page.url());
  await button(stranger, "Join").click();
  await expect(button(page, "Delete the race")).toBeHidden();

  await visit(`r/${empty.id}`);
  await stranger.goto(`${server.url}/#/r/${empty.id}`);
  await expect(button(stranger, "Join")).toBeVisible();
  await expect(button(stranger, "Delete the race")).toBeHidden();
  await button(page, "Delete the race").click();
  await page.getByRole("dialog").getByRole("button", { name: "Delete the race" }).click();
  await expect(part(page, "count")).toHaveText("1–1 of 1");
  await expect(stranger.locator(".message")).toContainText("There is no such race.");
});

test("a race against my best game, when I have none, leaves nothing behind", async ({
  page,
  server,
  visit,
}) => {
  await visit("races");
  await button(page, "Choose an opponent").click();
  await page.getByLabel("Opponent").last().selectOption("ghost");
  await button(page, "Start").click();
  await expect(page.getByRole("alert")).toContainText("Play a game with these rules");
  await button(page, "Cancel").click();
  await expect.poll(async () => (await server.api("races")).total).toBe(0);
});
