// Scrubbing, exporting and analysing.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import {
  button,
  choose,
  expect,
  expectBoard,
  gameId,
  part,
  press,
  test,
  tilefold,
} from "./support.js";

const SHORT = { tilefold: 1, seed: "42", moves: "LURD", ms: [100, 60_000, 100, 100] };
const END = "0001000000030011";

test("a long game scrubs by drag, keys, number and split, and the address follows", async ({
  page,
  server,
  visit,
}) => {
  const { id } = await server.importLong(100_000);
  const expectPly = async (ply) => {
    await expect(page).toHaveURL(new RegExp(`/${ply}$`));
    await expectBoard(page, (await server.api(`games/${id}?at=${ply}`)).cells);
  };
  await visit(`g/${id}/777`);
  await expectPly(777);
  for (const [keys, ply] of [
    ["RRL", 778],
    [["End", "L"], 99_999],
    [["Home"], 0],
  ]) {
    await press(page, keys);
    await expectPly(ply);
  }
  const { splits } = await server.api(`games/${id}/timeline`);
  await expect(page.locator(".timeline circle")).toHaveCount(splits.length);
  await button(page, "2048").click();
  await press(page, ["PageDown"]);
  await expectPly(splits.find(({ exponent }) => exponent === 12).ply);
  await page.getByRole("spinbutton").fill("54321");
  await page.keyboard.press("Enter");
  await expectPly(54_321);

  const box = await page.getByRole("slider").boundingBox();
  await page.mouse.move(box.x + 20, box.y + 20);
  await page.mouse.down();
  await page.mouse.move(box.x + box.width * 0.8, box.y + 20, { steps: 20 });
  const dragged = Number(await page.getByRole("slider").inputValue());
  expect(dragged).toBeGreaterThan(70_000);
  await expectPly(dragged);
});

test("a drag needs no answer from the server, and a key on the slider still moves by one", async ({
  page,
  server,
  visit,
}) => {
  const { id, cells } = await server.importLong(100_000);
  await Promise.all([page.waitForResponse("**/log").then((r) => r.json()), visit(`g/${id}/0`)]);
  const slider = page.getByRole("slider");
  const box = await slider.boundingBox();
  await slider.hover();
  await page.route("**/frames*", (route) => route.abort());
  await page.mouse.down();
  await expect(async () => {
    await page.mouse.move(box.x + box.width * 0.9, box.y + 20);
    await page.mouse.move(box.x + box.width + 5, box.y + 200);
    await expect(page).toHaveURL(/\/100000$/, { timeout: 1000 });
  }).toPass();
  await expectBoard(page, cells);
  await page.mouse.move(box.x + box.width * 0.3, box.y + 200, { steps: 20 });
  await page.mouse.up();
  const dragged = Number(await slider.inputValue());
  expect(Math.abs(dragged - 30_000)).toBeLessThan(3000);
  await expectBoard(page, (await server.api(`games/${id}?at=${dragged}`)).cells);

  await page.keyboard.press("ArrowUp");
  await expect(page).toHaveURL(new RegExp(`/${dragged + 1}$`));
});

test("a replay plays at its own pace or a chosen one, and steps back with animation", async ({
  page,
  server,
  visit,
}) => {
  await visit(`g/${(await server.api("replays", SHORT)).id}/0`);
  await button(page, "Play or pause").click();
  await expectBoard(page, END);
  await expect(part(page, "lastMove")).toHaveText("after Down");
  await expect(part(page, "time")).toHaveText("1:00");
  const slid = page.evaluate(() =>
    new Promise((resolve) => addEventListener("transitionrun", resolve)).then(Boolean),
  );
  await page.evaluate(() => {});
  await press(page, "L");
  expect(await slid).toBe(true);

  const long = await server.importLong(3000);
  await visit(`g/${long.id}/0`);
  await expect(part(page, "length")).toHaveText("/ 3,000");
  await page.getByLabel("Speed").selectOption("1000");
  await button(page, "Play or pause").click();
  await expectBoard(page, long.cells);
});

test("leaving a replay just after a step goes to the new address", async ({
  page,
  server,
  visit,
}) => {
  const long = await server.importLong(3000);
  await visit(`g/${(await server.api("replays", SHORT)).id}/0`);
  await expect(part(page, "length")).toHaveText("/ 4");
  await page.evaluate((id) => {
    // A busy browser tells of a new address late, after the old screen's next timer.
    const hold = (event) => {
      event.stopImmediatePropagation();
      setTimeout(() => dispatchEvent(new Event("hashchange")), 500);
    };
    addEventListener("hashchange", hold, { capture: true, once: true });
    document.querySelector("[data-do=next]").click();
    location.hash = `#/g/${id}/7`;
  }, long.id);
  await expect(part(page, "length")).toHaveText("/ 3,000");
  expect(page.url()).toContain(`${long.id}/7`);
});

test("every format downloads, and the web page scrubs with the server stopped", async ({
  page,
  server,
  visit,
  folder,
}) => {
  const { id } = await server.api("replays", { ...SHORT, name: "</script><img src=x>" });
  const second = (await server.api(`games/${id}?at=2`)).cells;
  await visit(`g/${id}/4`);
  for (const format of ["tfold", "json", "vrs", "gif", "png", "html"]) {
    await choose(page, "Export");
    await page.locator(`[value=${format}]`).check();
    const download = page.waitForEvent("download");
    await button(page, "Save").click();
    expect((await download).suggestedFilename()).toBe(`tilefold-12-${id}.${format}`);
    await (await download).saveAs(join(folder, `game.${format}`));
  }
  expect(
    tilefold("verify", ...["tfold", "json", "vrs"].map((end) => join(folder, `game.${end}`))).match(
      /12 points/g,
    ),
  ).toHaveLength(3);
  expect(readFileSync(join(folder, "game.gif"), "latin1")).toMatch(/^GIF89a/);

  await server.kill();
  await page.goto(`file://${join(folder, "game.html")}`);
  await expect(page.getByRole("heading")).toContainText("</script><img src=x>");
  await page.getByRole("slider").fill("2");
  await expectBoard(page, second);
  await button(page, "Play").click();
  await expectBoard(page, END);
});

test("analysis leads from a replay to a mistake and on to a fork", async ({
  page,
  server,
  visit,
}) => {
  const line = readFileSync(
    new URL("../../crates/rules/tests/data/seeded.jsonl", import.meta.url),
    "utf8",
  ).split("\n")[0];
  const { id } = await server.api("replays", JSON.parse(line).replay);
  const game = await server.api(`games/${id}`);
  await visit(`g/${game.id}/0`);
  await button(page, "Analyse").click();
  await expect(part(page, "accuracy")).toHaveText(/Accuracy \d+\.\d%/);
  await expect(page.locator(".timeline line").first()).toBeAttached();
  await button(page, "Next mistake").click();
  await expect(part(page, "verdict")).toHaveText(/(mistake|blunder)\. \w+ was better/);
  await expect(page.locator(".arrow")).toBeVisible();
  for (const shown of [part(page, "verdict"), button(page, "One move back")])
    await expect(shown).toBeInViewport({ ratio: 1 });
  const { cells, score } = await server.api(
    `games/${game.id}?at=${await page.getByRole("slider").inputValue()}`,
  );
  await choose(page, "Play from here");
  await expect(part(page, "subtitle")).toHaveText("From a position");
  expect(await server.api(`games/${gameId(page)}`)).toMatchObject({ cells, score, ply: 0 });
  expect(await server.api(`games/${game.id}`)).toEqual(game);
});

test("analysis of a game in play asks first, shows progress, and can be cancelled", async ({
  page,
  server,
  visit,
}) => {
  const { id } = await server.importLong(100_000);
  await visit(`g/${id}/0`);
  await button(page, "Analyse").click();
  await expect(page.getByRole("progressbar")).toBeVisible();
  await Promise.all([
    page.waitForEvent("requestfailed", (request) => /analysis(\?|$)/.test(request.url())),
    button(page, "Cancel").click(),
  ]);
  await expect(page.getByRole("progressbar")).toBeHidden();

  const mine = await server.api("games", {});
  await visit(`g/${mine.id}`);
  await expectBoard(page, mine.cells);
  await press(page, "LURD");
  await expect(part(page, "moves")).toHaveText(/[2-4] moves/);
  await press(page, "p");
  await button(page, "Analyse").click();
  await page.getByRole("dialog").getByRole("button", { name: "Analyse" }).click();
  await expect(part(page, "accuracy")).toBeVisible();
  expect((await server.api(`games/${mine.id}`)).hints).toBe(1);
});
