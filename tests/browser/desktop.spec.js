// The desktop app, in its real window.

import { copyFileSync, mkdirSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { test } from "./desktop.js";
import { expect, expectBoard, program, Server, sample, tilefold } from "./support.js";

const ROUND = ["Left", "Up", "Right", "Down"];

test("play while a browser watches, undo, restart, scrub, export and open again", async ({
  app,
  page,
  folder,
}) => {
  await app.launch();
  const start = await app.cells();
  await app.click("[data-do=share]");
  await app.click("[data-do=copy]");
  await app.expectText("[data-do=copy]", "Copied");
  await page.goto(await app.evaluate(() => document.querySelector("[name=link]").value));
  await expectBoard(page, start);
  app.keys("Escape", ...ROUND, ...ROUND, ...ROUND, "u", "u");
  await expect.poll(() => app.games()[0].undos).toBe(2);
  const [game] = app.games();
  expect(game.ply).toBeGreaterThan(3);
  await app.expectBoard(game.cells);
  await expectBoard(page, game.cells);

  app.run("xdotool", "windowsize", "--sync", app.window, "840", "620");
  await expect.poll(() => app.evaluate(() => innerWidth)).toBe(840);
  await app.close();
  await app.launch();
  await app.expectBoard(game.cells);
  await expect.poll(() => app.evaluate(() => innerWidth)).toBe(840);

  app.keys("p");
  await app.until("[name=slider]");
  app.keys("Home");
  await app.expectBoard(start);
  const { left, right, top } = await app.evaluate(() =>
    document.querySelector("[name=slider]").getBoundingClientRect().toJSON(),
  );
  const to = (x) => app.pointAt(x, top + 20);
  app.run(
    "xdotool",
    ...(await to(left + 8)),
    "mousedown",
    "1",
    ...(await to(left + 80)),
    ...(await to(right - 2)),
  );
  await app.expectBoard(game.cells);
  app.run("xdotool", "mouseup", "1");
  const file = join(folder, "mine.tfold");
  await app.export(file);
  expect(tilefold("verify", file)).toContain(`ok, ${game.ply} moves, ${game.score} points`);

  await app.openExport();
  await app.click("[data-do=summary]");
  await app.expectText("[data-part=copied]", "on the clipboard");
  app.keys("Escape");
  await app.click("[data-do=clip]");
  await app.expectText("[data-part=plan]", "about");
  await app.click("dialog [type=submit]");
  const clip = join(folder, "mine.mp4");
  await app.chooseFile("Export the game", clip);
  await app.expectText(".toast", "The clip is saved.");
  expect(app.run("ffprobe", "-v", "error", "-show_streams", clip)).toContain("codec_name=h264");

  await app.click("nav [data-part=library]");
  await app.click("[data-do=import]");
  await app.click("[data-do=files]");
  await app.chooseFile("Open replays", file);
  await app.expectBoard(game.cells);
  expect(app.games().map(({ origin }) => origin)).toEqual(["standard"]);

  const old = join(folder, "old");
  // GTK would complete the typed path with the name of a lone folder.
  for (const inner of ["2014", "empty"]) mkdirSync(join(old, inner), { recursive: true });
  copyFileSync(file, join(old, "again.tfold"));
  writeFileSync(join(old, "2014/first.json"), '{"tilefold":1,"seed":"42","moves":"LURD"}');
  writeFileSync(join(old, "diary.txt"), "Dear diary");
  await app.click("nav [data-part=library]");
  await app.click("[data-do=import]");
  await app.click("[data-do=folder]");
  await app.chooseFile("Import a folder of replays", old);
  await app.until("[data-part=listFailed]");
  await app.expectText("dialog [data-part=summary]", "1 imported, 1 already here, 1 failed");
  expect(app.games().map(({ title }) => title)).toContain("first");
});

test("the app uses a running server, takes over when that dies, and saves when closed", async ({
  app,
  folder,
}) => {
  const server = await new Server(folder).start();
  try {
    await app.launch();
    await app.evaluate(() => location.assign("#/new?seed=42"));
    await app.expectBoard("0010000000010000");
    app.keys("Left", "Up");
    await expect.poll(async () => (await server.api("games")).games[0].ply).toBe(2);
    await server.pause();
    app.keys("Right", "Down");
    await app.until("[data-state=saving]");
  } finally {
    await server.kill();
  }
  await app.expectBoard("0001000000030011");
  await app.until("[data-state=saved]");
  expect((await server.api("games")).games[0].ply).toBe(4);
  app.keys("u", "u", "u");
  await expect
    .poll(() => app.evaluate(() => document.querySelector("[data-part=moves]").textContent))
    .toBe("1 move");
  await app.close();
  expect(app.games()[0]).toMatchObject({ ply: 1, undos: 3 });
});

test("a second launch hands over its file, and another server's page gets no rights", async ({
  app,
  folder,
}) => {
  await app.launch();
  writeFileSync(join(folder, "对局"), '{"tilefold":1,"seed":"42","moves":"LURD"}');
  for (const files of [[], ["对局"]]) {
    app.run("xdotool", "windowminimize", "--sync", app.window);
    app.run(program("tilefold-desktop"), ...files);
    await expect(() => expect(app.run("xdotool", "getactivewindow")).toBe(app.window)).toPass({
      timeout: 20_000,
    });
  }
  await app.expectBoard("0001000000030011");

  // The other server is a page that tries the app's commands, and reports how that went.
  const reports = [];
  const other = createServer((request, response) => {
    reports.push(request.url);
    response.setHeader("content-type", "text/html");
    response.end(`<script>Promise.resolve().then(() => __TAURI_INTERNALS__.invoke("connect"))
      .then(() => fetch("/allowed"), () => fetch("/refused"))</script>`);
  }).listen(0, "127.0.0.1");
  try {
    await app.click("nav [data-part=watch]");
    await app.ask("POST", `element/${await app.until("[name=link]")}/value`, {
      text: `http://127.0.0.1:${other.address().port}/#/g/x\uE007`,
    });
    await expect
      .poll(() => reports.filter((url) => /allowed|refused/.test(url)))
      .toEqual(["/refused"]);
    expect(app.run("wmctrl", "-l").split("\n")).toHaveLength(2);
  } finally {
    other.closeAllConnections();
    other.close();
  }
});

test("a long game from the original's engine opens, scrubs and exports", async ({
  app,
  folder,
}) => {
  const long = sample("original/game-long.json");
  test.skip(!long, "the outside samples are not beside this checkout");
  await app.launch(long);
  await app.expectBoard("cba2567645431231");
  expect(await app.evaluate(() => document.querySelector("[data-part=score]").textContent)).toBe(
    "75,208",
  );
  await app.click("[name=ply]");
  app.keys("ctrl+a", "1", "7", "1", "8", "Return");
  await app.expectBoard(JSON.parse(tilefold("show", long, "--at", "1718", "--json")).cells);
  const file = join(folder, "long.tfold");
  await app.export(file);
  expect(JSON.parse(tilefold("show", file, "--json"))).toMatchObject({
    cells: "cba2567645431231",
    score: 75_208,
  });
});
