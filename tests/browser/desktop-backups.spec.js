// Never losing a game, in the desktop app's real window.

import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "./desktop.js";
import { Player } from "./peers.js";
import { expect, Server, tilefold } from "./support.js";

const END = "0001000000030011";
const [BACK_UP, RESTORE] = [3, 4];

async function playFour(app) {
  await app.evaluate(() => location.assign("#/new?seed=42"));
  await app.expectBoard("0010000000010000");
  app.keys("Left", "Up", "Right", "Down");
  await app.expectBoard(END);
  await app.until("[data-state=saved]");
}

/** Answers whether a backup with another key is mine: "join" or "gamesOnly". */
async function answerWhose(app, whose) {
  await app.expectText("dialog", "Is this backup yours?");
  await app.click(`dialog [value=${whose}]`);
  await app.click("dialog [type=submit]");
}

/** How many games a key owns in the app's data folder, once the app has been closed. */
const gamesOf = (folder, key) =>
  inFolder(
    folder,
    async (server) => (await Object.assign(server, { key }).api("games?played=true")).total,
  );

const keyIn = (folder) => readFileSync(join(folder, "data/key"), "utf8").trim();

/** Serves a data folder while `work` plays in it. */
async function inFolder(folder, work) {
  const server = await new Server(folder).start();
  const play = async (id, moves) => {
    const player = await new Player(server, { id }).join();
    await player.play(moves);
    player.leave();
  };
  try {
    return await work(server, play);
  } finally {
    await server.kill("SIGTERM");
  }
}

test("Back up moves the games to another machine, and Restore says what it did with each", async ({
  app,
  folder,
}) => {
  const [first, second] = ["first", "second"].map((name) => join(folder, `${name}.backup`));
  const elsewhere = join(folder, "elsewhere");
  const ids = await inFolder(folder, async (server, play) => {
    const games = await Promise.all(
      [1, 2, 3].map(() => server.api("games", { size: "8x8", seed: "1" })),
    );
    for (const { id } of games) await play(id, "LU");
    return games.map(({ id }) => id);
  });
  await app.launch();
  app.menu(0, BACK_UP);
  await app.chooseFile("Back up all games", first);
  await app.expectText("dialog", "Backed up 3 games.");
  await app.dismiss();
  const here = await app.evaluate(() => location.hash.split("/")[2]);
  app.keys("Right");
  await app.expectText("[data-part=moves]", "3 moves");

  tilefold("restore", first, "--data", join(elsewhere, "data"));
  await inFolder(elsewhere, async (server, play) => {
    await play(here, "D");
    await play(
      ids.find((id) => id !== here),
      "DR",
    );
    await server.api("games", { seed: "5" });
  });
  tilefold("backup", second, "--data", join(elsewhere, "data"));

  app.menu(0, RESTORE);
  await app.chooseFile("Restore a backup", second);
  for (const said of [
    "1 game was added.",
    "1 game got its later moves.",
    "1 game went another way here",
    "1 game was here already.",
  ])
    await app.expectText("dialog", said);
  await app.dismiss();
  await app.expectText("[data-part=count]", "1–5 of 5");
  expect(
    app
      .games()
      .map(({ ply }) => ply)
      .sort(),
  ).toEqual([0, 2, 3, 3, 4]);
});

test("a new machine takes a backup's games as its own, and a bad file changes nothing", async ({
  app,
  folder,
}) => {
  const [old, whole, cut] = ["old", "whole.backup", "cut.backup"].map((name) => join(folder, name));
  await inFolder(old, (server) => server.importLong(8));
  tilefold("backup", whole, "--data", join(old, "data"));
  writeFileSync(cut, readFileSync(whole).subarray(0, -9));
  await app.launch();
  await playFour(app);
  app.menu(0, RESTORE);
  await app.chooseFile("Restore a backup", cut);
  await answerWhose(app, "join");
  await app.expectText("dialog", "This is not a whole Tilefold backup");
  await app.dismiss();
  await expect
    .poll(() => app.evaluate(() => document.querySelector("[data-state]").dataset.state))
    .toBe("saved");
  app.keys("u");
  await app.expectText("[data-part=moves]", "3 moves");

  app.menu(0, RESTORE);
  await app.chooseFile("Restore a backup", whole);
  await answerWhose(app, "join");
  await app.expectText("dialog", "1 game was added.");
  await app.dismiss();
  await app.expectText("[data-part=count]", "1–2 of 2");
  await app.close();
  expect(await gamesOf(folder, keyIn(old))).toBe(2);
});

test("Restore asks before it joins another key to mine, and can take the games alone", async ({
  app,
  folder,
}) => {
  const [friend, backup] = ["friend", "friend.backup"].map((name) => join(folder, name));
  await inFolder(friend, (server) => server.importLong(8));
  tilefold("backup", backup, "--data", join(friend, "data"));
  await app.launch();
  await playFour(app);
  const before = app.games().length;
  app.menu(0, RESTORE);
  await app.chooseFile("Restore a backup", backup);
  await app.expectText("dialog", "Is this backup yours?");
  await app.dismiss();
  expect(app.games()).toHaveLength(before);
  app.menu(0, RESTORE);
  await app.chooseFile("Restore a backup", backup);
  await answerWhose(app, "gamesOnly");
  await app.expectText("dialog", "1 game was added.");
  await app.dismiss();
  await app.expectText("[data-part=count]", "1–2 of 2");
  await app.close();
  expect(await gamesOf(folder, keyIn(friend))).toBe(0);
});

test("the app replaces its key, and keeps its games", async ({ app, folder }) => {
  await app.launch();
  await playFour(app);
  const old = keyIn(folder);
  await app.click("[data-do=settings]");
  await app.click("dialog summary");
  await app.click("[data-do=replaceKey]");
  await app.click("dialog [type=submit]");
  await app.expectText(".toast", "Your key is replaced.");
  expect(keyIn(folder)).not.toBe(old);
  await app.expectBoard(END);
  app.keys("u");
  await app.expectText("[data-part=moves]", "3 moves");
  await app.close();
  expect(await gamesOf(folder, old)).toBe(0);
});

test("a restore that was interrupted is offered again at the next start", async ({
  app,
  folder,
}) => {
  const [old, backup] = ["old", "old.backup"].map((name) => join(folder, name));
  await inFolder(old, (server) => server.importLong(8));
  tilefold("backup", backup, "--data", join(old, "data"));
  await inFolder(folder, () => {});
  writeFileSync(join(app.data, "restoring"), backup);
  await app.launch();
  await app.expectText("dialog", "A restore was interrupted");
  await app.click("dialog [type=submit]");
  await answerWhose(app, "join");
  await app.expectText("dialog", "1 game was added.");
  expect(existsSync(join(app.data, "restoring"))).toBe(false);
});

test("a clean quit makes a backup, from which the next start mends a damaged database and says so", async ({
  app,
}) => {
  await app.launch();
  await playFour(app);
  await app.close();
  expect(readdirSync(join(app.data, "backups"))).not.toEqual([]);
  writeFileSync(join(app.data, "games/db"), "");
  await app.launch();
  await app.expectBoard(END);
  await app.click("[data-part=repaired]:not([hidden]) button");
  await app.expectText("dialog", "2 games came back whole.Nothing was lost.");
  await app.click("dialog [type=submit]");
  await app.until("[data-part=repaired][hidden]");
});

test("a flag or a variable turns the automatic backups off", async ({ app }) => {
  for (const args of [["--no-auto-backups"], []]) {
    if (args.length === 0) app.env.TILEFOLD_NO_AUTO_BACKUPS = "1";
    await app.launch(...args);
    await playFour(app);
    await app.close();
    expect(existsSync(join(app.data, "backups"))).toBe(false);
  }
});

test("when the library fails, the app says so and exits", async ({ app }) => {
  test.skip(
    Boolean(process.env.TILEFOLD_BIN ?? process.env.TILEFOLD_PROFILE),
    "only a debug build fails on a signal",
  );
  await app.launch();
  await playFour(app);
  await app.ends(async (pid) => {
    process.kill(pid, "SIGUSR2");
    await app.expectTitle("Tilefold");
    app.keys("Return");
  });
  expect(app.games()[0].cells).toBe(END);
});
