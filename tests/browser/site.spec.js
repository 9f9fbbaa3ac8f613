// The static site: the solo game on a plain host, under a path, with no server anywhere.

import { test } from "./static-host.js";
import { button, choose, expect, part, press, tab } from "./support.js";

test.use({ serviceWorkers: "allow" });

test("the site plays, hints and opens offline, offers nothing that needs a server, and one file takes its games to the app", async ({
  page,
  host,
  server,
  visit,
}) => {
  const named = (names) => page.locator("a, button").filter({ hasText: names, visible: true });
  page.on("websocket", (socket) => host.missing.push(socket.url()));
  await page.goto(host.url);
  await page.getByRole("grid").waitFor();
  await press(page, "LURDLURD");
  await expect(part(page, "saved")).toHaveText("Saved on this device");
  const moves = await part(page, "moves").textContent();
  await button(page, "Hint").click();
  await expect(page.locator(".hint")).toBeVisible();
  await expect(page.getByRole("navigation").getByRole("link")).toHaveText([
    "Play",
    "Study",
    "Library",
  ]);
  await expect(named(/^Share$/)).toHaveCount(0);
  await page.waitForFunction(() => navigator.serviceWorker.controller);
  expect(host.missing).toEqual([]);

  host.stop();
  await page.goto("about:blank");
  await page.goto(host.url);
  await expect(part(page, "moves")).toHaveText(moves);
  await button(page, "Hint").click();
  await expect(page.locator(".hint")).toBeVisible();
  await button(page, "Replay").click();
  await choose(page, "Export");
  await expect(page.getByRole("radio")).toHaveCount(4);
  await expect(named(/clip|^\s*Share$|Copy/i)).toHaveCount(0);
  await button(page, "Cancel").click();
  await button(page, "Settings").click();
  await expect(page.getByRole("dialog")).toContainText("only in this browser");
  await expect(named(/phone|key/)).toHaveCount(0);
  await button(page, "Close").click();
  await tab(page, "Study").click();
  await expect(page.getByRole("heading", { name: "Puzzles from my mistakes" })).toBeVisible();
  await page.goto(`${host.url}#/races`);
  await expect(page.locator(".message")).toContainText("this site has none");

  await tab(page, "Library").click();
  await expect(part(page, "onlyCopy")).toContainText("only in this browser");
  await expect(page.locator("a[href*=progress]:visible")).toHaveCount(0);
  const [file] = await Promise.all([
    page.waitForEvent("download"),
    button(page, "Save all as one file").click(),
  ]);
  const path = test.info().outputPath(file.suggestedFilename());
  await file.saveAs(path);
  await visit("library");
  await button(page, "Import…").click();
  await page.locator("input[type=file]").first().setInputFiles(path);
  await expect
    .poll(async () => (await server.api("games")).games.map(({ ply }) => `${ply} moves`))
    .toEqual([moves]);
});
