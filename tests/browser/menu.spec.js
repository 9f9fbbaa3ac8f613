// The desktop app's native menu and window, driven with real keys and a real pointer.

import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "./desktop.js";
import { expect } from "./support.js";

const [FILE, EDIT, VIEW, HELP] = [0, 1, 2, 3];
const END = "0001000000030011";

test("every item of the menu does its work, and so does its shortcut", async ({ app, folder }) => {
  const opens = async (press, heading) => {
    press();
    await app.expectText("dialog h2", heading);
    await app.dismiss();
  };
  const width = () => app.evaluate(() => innerWidth);
  await app.launch();
  await app.expectTitle("Classic 4×4 · Tilefold");
  await app.evaluate(() => location.assign("#/new?seed=42"));
  await app.expectBoard("0010000000010000");
  app.keys("Left", "Up", "Right", "Down");
  await app.expectBoard(END);

  app.menu(EDIT, 0);
  await app.expectText("[data-part=moves]", "3 moves");
  app.keys("ctrl+z");
  await app.expectText("[data-part=moves]", "2 moves");
  app.menu(EDIT, 1);
  await app.expectText("[data-part=moves]", "3 moves");
  app.keys("ctrl+shift+z");
  await app.expectBoard(END);
  await expect.poll(() => app.games()[0]).toMatchObject({ ply: 4, undos: 2 });

  for (const [submenu, item, shortcut, heading] of [
    [FILE, 0, "ctrl+n", "New game"],
    [FILE, 2, "ctrl+e", "Export"],
    [FILE, 5, "ctrl+comma", "Settings"],
    [HELP, 0, "F1", "Shortcuts"],
    [HELP, 1, undefined, "About Tilefold"],
  ]) {
    await opens(() => app.menu(submenu, item), heading);
    if (shortcut) await opens(() => app.keys(shortcut), heading);
  }

  // As on Windows, where the page gets the key and the menu does not.
  await app.evaluate(() =>
    dispatchEvent(new KeyboardEvent("keydown", { key: "n", code: "KeyN", ctrlKey: true })),
  );
  await app.expectText("dialog h2", "New game");
  await app.dismiss();

  app.menu(VIEW, 0);
  await expect.poll(width).toBe(909);
  app.keys("ctrl+equal");
  await expect.poll(width).toBe(800);
  app.keys("ctrl+minus");
  await expect.poll(width).toBe(909);
  app.keys("ctrl+0");
  await expect.poll(width).toBe(1000);
  app.menu(VIEW, 3);
  await expect.poll(width).toBe(1280);
  app.keys("F11");
  await expect.poll(width).toBe(1000);

  const file = join(folder, "small.json");
  writeFileSync(file, '{"tilefold":1,"size":"2x3","rules":"sprint","seed":"1","moves":""}');
  app.keys("ctrl+o");
  await app.chooseFile("Open replays", file);
  await app.expectTitle("Sprint 2×3 · Tilefold");
  await app.ends(() => app.menu(FILE, 6));
});

test("the menu, the title and the file dialogs follow the language", async ({ app }) => {
  await app.launch();
  app.keys("ctrl+comma");
  await app.until("[name=language]");
  app.keys("Tab", "End");
  await app.until("[data-menu=zh-Hans]");
  await app.dismiss();
  await app.expectTitle("经典 4×4 · Tilefold");
  app.menu(FILE, 1);
  await app.expectTitle("打开回放");
  app.keys("Escape");
  await app.expectTitle("经典 4×4 · Tilefold");
  await app.ends(() => app.keys("ctrl+q"));
});

test("a right click brings up no menu, which would take the keys", async ({ app }) => {
  await app.launch();
  await app.evaluate(() => location.assign("#/new?seed=42"));
  await app.expectBoard("0010000000010000");
  await app.evaluate(() =>
    addEventListener("contextmenu", (event) => {
      document.body.dataset.menuShown = !event.defaultPrevented;
    }),
  );
  app.run("xdotool", ...(await app.pointAt(300, 300)), "click", "3");
  await app.until("[data-menu-shown=false]");
  app.keys("Left", "Up", "Right", "Down");
  await app.expectBoard(END);
});

test("a file that is dragged over the window shows where to drop it, and opens", async ({
  app,
  folder,
}) => {
  const file = join(folder, "game.json");
  writeFileSync(file, '{"tilefold":1,"seed":"42","moves":"LURD"}');
  await app.launch();
  const source = await app.dragSource(file);
  app.run("xdotool", "mousemove", "--window", source, "20", "20", "mousedown", "1");
  await expect(async () => {
    for (const x of [200, 260, 320]) app.run("xdotool", ...(await app.pointAt(x, 300)));
    expect(await app.evaluate(() => getComputedStyle(document.body, "::after").content)).toContain(
      "Drop a replay here",
    );
  }).toPass();
  app.run("xdotool", "mouseup", "1");
  await app.expectBoard(END);
  await app.until("body:not(.dropping)");
});

test("the clock stops behind a file dialog", async ({ app }) => {
  const wait = (ms) =>
    app.evaluate((ms) => void Object.assign(window, { passed: passed + ms }), ms);
  await app.launch();
  await app.evaluate(() => {
    window.passed = performance.now();
    performance.now = () => window.passed;
    location.assign("#/new?seed=42");
  });
  await app.expectBoard("0010000000010000");
  app.keys("Left");
  await app.expectText("[data-part=moves]", "1 move");
  await wait(2500);
  app.keys("ctrl+o");
  await app.expectTitle("Open replays");
  await expect.poll(() => app.evaluate(() => document.hasFocus())).toBe(false);
  await wait(60_000);
  app.keys("Escape");
  await app.expectTitle("Classic 4×4 · Tilefold");
  app.keys("Up");
  await expect.poll(() => app.games()[0].ply).toBe(2);
  expect(app.games()[0].time).toBeLessThan(3000);
});
