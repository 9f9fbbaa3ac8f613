// What a race tells its entrants, what it does with a lost connection, and a ranked game's screen.

import { agree, enterAs, join, names, phase, raceId } from "./racing.js";
import { button, expect, part, press, savedMoves, sharedLink, tab, test } from "./support.js";

/** Changes each message of a race's socket, to show what would take minutes to come about. */
const rewriteRace = (page, change) =>
  page.routeWebSocket(/races\/\w+\/live/, (socket) =>
    socket
      .connectToServer()
      .onMessage((text) => socket.send(JSON.stringify(change(JSON.parse(text))))),
  );

test("a challenge shows its score first, asks my name, and keeps its link", async ({
  page,
  server,
  play,
}) => {
  const game = await play();
  await button(page, "Share").click();
  await page.getByLabel("What to share").selectOption("challenge");
  await expect(part(page, "stake")).toContainText("no score to beat yet");
  await expect(button(page, "Challenge a friend")).toBeHidden();
  await button(page, "Close").click();
  await press(page, "LURD");
  await savedMoves(page, server, 4);
  await server.api(`games/${game.id}/hint`, {});
  await press(page, "L");
  await savedMoves(page, server, 5);
  await button(page, "Share").click();
  await page.getByLabel("What to share").selectOption("challenge");
  await expect(part(page, "stake")).toContainText("12: your score before your first undo or hint");
  await button(page, "Challenge a friend").click();
  await expect(page.getByRole("alert")).toContainText("Type your name");
  await button(page, "Close").click();
  const link = await sharedLink(page, "challenge", "Ada");
  expect(await sharedLink(page, "challenge")).toBe(link);
  await page.goto(link);
  await expect(names(page)).toHaveText("Ada (you)");
  await expect(part(page, "score")).toHaveText("12");
  await expect(part(page, "entry")).toBeHidden();
});

test("with no answer from the server one move waits, and I am told that the clock runs", async ({
  page,
  server,
  visit,
}) => {
  const { id } = await server.api("races", { size: "8x8", goal: { seconds: 60 } });
  await server.api(`races/${id}/entries`, {});
  const mine = async () => (await server.api(`races/${id}`)).standings[0];
  await visit(`r/${id}`);
  await expect(part(page, "myStage")).toBeVisible();
  await press(page, "LU");
  await expect.poll(async () => (await mine()).ply).toBe(2);
  await server.pause();
  await press(page, "RDLURDLU");
  await expect(part(page, "news")).toContainText("The clock runs on");
  server.resume();
  await expect(part(page, "news")).toBeEmpty();
  await agree(page, "Give up");
  await expect.poll(mine).toMatchObject({ done: true, ply: 3 });
  await expect(part(page, "clock")).toHaveText("1:00");
});

test("I am warned before I count as having left, and told afterwards", async ({
  page,
  server,
  visit,
}) => {
  let hasLeft = false;
  await rewriteRace(page, (message) => ({
    ...message,
    now: message.now + 140_000,
    standings: message.standings?.map((row) => ({ ...row, idle: hasLeft })),
  }));
  const { id } = await server.api("races", { live: true, goal: { seconds: 600 } });
  await server.api(`races/${id}/entries`, {});
  await server.api(`races/${id}/start`, {});
  await visit(`r/${id}`);
  await expect(part(page, "warning")).toHaveText(/Move within 0:\d\d, or you count as having left/);
  hasLeft = true;
  await server.api(`races/${id}/resign`, {});
  await expect(part(page, "news")).toContainText("no move for three minutes");
});

test.describe("in Los Angeles", () => {
  test.use({ timezoneId: "America/Los_Angeles" });

  test("the daily shows its deadline and its own date, and gives no way to the coach", async ({
    page,
    server,
    visit,
  }) => {
    const { id, date } = await server.api("daily");
    await rewriteRace(page, (race) => ({ ...race, now: race.ends_at - 300_000 }));
    const game = await server.api(`races/${id}/entries`, {});
    await visit("daily");
    await expect(part(page, "subtitle")).toContainText(/Closes .* [45]:00\sPM/);
    await expect(part(page, "warning")).toContainText(/closes in [45]:\d\d/);
    await visit(`g/${game.id}/0`);
    await button(page, "More").click();
    await expect(button(page, "Bookmark")).toBeVisible();
    await expect(page.getByText("Set up").filter({ visible: true })).toHaveCount(0);

    await page.route("**/api/races?*", async (route) => {
      const { total, races } = await (await route.fetch()).json();
      await route.fulfill({ json: { total, races: [{ ...races[0], state: "finished" }] } });
    });
    await tab(page, "Race").click();
    await expect(part(page, "races").getByRole("link")).toHaveText(
      `Daily ${date.replaceAll("-", "-\u2060")}`,
    );
    await expect(part(page, "races").locator("small")).toHaveText("Finished · Classic 4×4");
  });
});

test("everyone who is left out of a start is told, and I am called to a rematch from my replay", async ({
  page,
  server,
  visit,
  stranger,
}) => {
  const { id } = await server.api("races", { live: true });
  await join(stranger, `${server.url}/#/r/${id}`, "Mei");
  const late = await (await page.context().browser().newContext()).newPage();
  await late.goto(stranger.url());
  await late.getByLabel("Your name").fill("Sa");
  await tab(stranger, "Library").click();
  await visit(`r/${id}`);
  await button(page, "Start the race").click();
  await expect(page.getByRole("dialog")).toContainText("You have not joined");
  await page.getByRole("dialog").locator("[type=submit]").click();
  await expect(part(page, "news")).toContainText("without joining");
  await expect(part(late, "news")).toContainText("started before you joined");
  await late.context().close();
  await button(stranger, "Go to the race").click();
  await agree(stranger, "Give up");

  await button(stranger, "Replay").click();
  await expect(stranger).toHaveURL(/#\/g\//);
  await stranger.reload();
  await button(page, "Rematch").click();
  await expect(stranger.locator(".toast")).toContainText("rematch");
  await button(stranger, "Join").click();
  await expect(names(stranger)).toHaveText("Mei (you)");
  expect(raceId(stranger)).not.toBe(id);
});

test("three of one name can be told apart, a podium shows its ties, and a slider shows the ranks of its moment", async ({
  page,
  server,
  visit,
  player,
}) => {
  const { id } = await server.api("races", { size: "8x8" });
  const nia = await player(await server.api(`races/${id}/entries`, { name: "Nia" }));
  await nia.play("LURD".repeat(5));
  for (let i = 0; i < 11; i++) await enterAs(server, id, i, "Ali");
  await server.api(`races/${id}/finish`, {});
  await visit(`r/${id}`);
  await expect(names(page)).toHaveCount(12);
  expect(new Set(await names(page).allTextContents()).size).toBe(12);
  await expect(page.locator('.podium [data-rank="2"]')).toHaveText(
    /^\s*(Ali #\w{4}){3}and 8 more\s+0\s+=2\s*$/,
  );
  await page.getByRole("combobox").selectOption("ply");
  await page.getByRole("slider").fill("0");
  await expect(part(page, "rank")).toHaveText(Array(12).fill("1"));
});

test("in a large window, three entrants' boards use the room", async ({ page, server, visit }) => {
  await page.setViewportSize({ width: 1600, height: 900 });
  const { id } = await server.api("races", { live: true });
  await server.api(`races/${id}/bots`, { strength: "easy" });
  await visit(`r/${id}`);
  await button(page, "Start the race").click();
  await page.getByRole("dialog").locator("[type=submit]").click();
  await expect(page.locator(".toast")).toContainText("Bots do not race alone");
  await server.api(`races/${id}/entries`, { name: "Nia" });
  await enterAs(server, id, 0, "Ali");
  await server.api(`races/${id}/start`, {});
  await phase(page, "running");
  const card = page.locator(".entrants .mine");
  expect((await card.locator(".board").boundingBox()).width).toBeGreaterThan(200);
  expect(await card.locator("b").evaluate((name) => name.scrollWidth <= name.clientWidth)).toBe(
    true,
  );
});

test("a ranked game asks my name, is paused and carried on, waits for the server, and can be taken off", async ({
  page,
  server,
  visit,
}) => {
  await visit("leaderboard");
  await expect(part(page, "empty")).toBeVisible();
  await button(page, "Play a ranked game").click();
  await page.getByLabel("Your name on the leaderboard").fill("Ada");
  await button(page, "Start").click();
  await expect(part(page, "news")).toContainText("The clock starts at your first move");
  await expect(part(page, "myStage")).toBeVisible();
  const id = raceId(page);
  const mine = async () => (await server.api(`races/${id}`)).standings[0];
  await press(page, "LURD".repeat(3));
  await expect.poll(async () => (await mine()).score).toBeGreaterThan(0);
  await button(page, "Pause").click();
  await expect(part(page, "news")).toContainText("Continue any day");
  await tab(page, "Library").click();
  await expect(part(page, "games")).toContainText("Ranked");
  await tab(page, "Play").click();
  await expect(page).toHaveURL(new RegExp(`#/r/${id}$`));
  await expect(part(page, "myStage")).toBeVisible();

  await server.kill();
  await expect(part(page, "news")).toContainText("it waits");
  await expect(button(page, "Play an ordinary game meanwhile")).toBeVisible();
  await server.start();
  await expect(part(page, "news")).toBeEmpty();
  await agree(page, "Give up");
  await page.getByRole("link", { name: "Best score · All time" }).click();
  await expect(part(page, "rows")).toContainText("Ada (you)");
  await expect(part(page, "myGames").locator("[data-part=score]")).toHaveText(
    String((await mine()).score),
  );
  await agree(page, "Take it off");
  await expect(part(page, "empty")).toBeVisible();
});
