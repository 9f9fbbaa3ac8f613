// What the coach says on the page: one number, a reason, Show me, and the habit of a lost game.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { AxeBuilder } from "@axe-core/playwright";
import { strings as en } from "../../ui/strings/en/reasons.js";
import { button, choose, expect, expectBoard, part, press, ROOT, tab, test } from "./support.js";

/** A game of moves at random, played until it was lost. */
const LOST = JSON.parse(
  readFileSync(join(ROOT, "crates/rules/tests/data/seeded.jsonl"), "utf8").split("\n")[1],
).replay;

const expectAccessible = async (page) =>
  expect((await new AxeBuilder({ page }).analyze()).violations).toEqual([]);

/** Opens Show me, checks its sentence and its two lines, and closes it. */
async function expectShown(page, reason, wrong, better) {
  await button(page, "Show me").click();
  await expect(page.locator(".why")).toHaveText(reason);
  await expect(page.locator("[data-do=line]")).toHaveText([
    `${wrong}: what goes wrong`,
    `${better}: the better way`,
  ]);
  await button(page, "Close").click();
}

/** The chances on the page, by direction. */
const figures = (page) =>
  page
    .locator(".chances li:not([data-verdict=blocked])")
    .evaluateAll((moves) =>
      Object.fromEntries(
        moves.map((move) => [move.dataset.dir, move.querySelector("b").textContent]),
      ),
    );

test("every reason that the server can give has a sentence", () => {
  const description = readFileSync(join(ROOT, "crates/coach/src/why.rs"), "utf8");
  const variants = description.match(/pub enum Why \{(.*?)\n\}/s)[1].matchAll(/^ {4}(\w+)/gm);
  const names = [...variants].map(
    ([, name]) => `why${name.replace(/[A-Z]/g, "_$&").toLowerCase()}`,
  );
  expect(
    Object.keys(en)
      .filter((word) => word.startsWith("why_"))
      .sort(),
  ).toEqual(names.sort());
});

test("a beginner's hint has a reason, and no percentages", async ({ page, play }) => {
  await play();
  await press(page, "t");
  await expect(part(page, "reason")).toHaveText(/^It .+\. *$/);
  await expect(page.locator(".hint")).toContainText("The moves hardly differ here");
  await expect(page.locator(".hint")).not.toContainText("%");
});

test("a hint shows how the other move goes wrong", async ({ page, play }) => {
  await play({ start: "9853674242311213" });
  await press(page, "t");
  await button(page, "Show me").click();
  await expect(page.getByRole("dialog")).toContainText("Down ends the game, whichever tile comes.");
  await expect(part(page, "story")).toContainText("No moves left.");
  await page.setViewportSize({ width: 667, height: 320 });
  await expect(page.getByRole("dialog")).toBeInViewport({ ratio: 1 });
});

test("a mistake has one number for each move and a reason, and Show me plays both lines", async ({
  page,
  server,
  visit,
}) => {
  const { id } = await server.api("replays", LOST);
  await visit(`g/${id}/40`);
  const asked = page.waitForRequest("**/analysis?from=40");
  await button(page, "Analyse").click();
  await asked;
  await expect(part(page, "accuracy")).toBeVisible();
  await page.locator(".mistake-row").first().click();
  await expect(part(page, "reason")).toHaveText(/^(Left|Up|Right|Down) .+\. Show me$/);
  await expect(page.locator(".panel")).not.toContainText("−");
  const [inReplay, goal] = [await figures(page), await part(page, "chancesOf").textContent()];

  const answer = page.waitForResponse("**/advice/lines");
  await button(page, "Show me").click();
  const { wrong, better } = await (await answer).json();
  const dialog = page.getByRole("dialog");
  const cells = async () =>
    (await dialog.getByRole("gridcell").allTextContents())
      .map((text) => (text ? Math.log2(text).toString(36) : "0"))
      .join("");
  // It plays by itself, from the wrong line into the better one.
  await expect.poll(cells, { intervals: [100] }).toBe(better.moves[0].cells);
  await dialog.getByRole("button", { name: "what goes wrong" }).click();
  await press(page, "L".repeat(12) + "R".repeat(wrong.killer.index + 1));
  expect(await cells()).toBe(wrong.moves[wrong.killer.index].cells);
  await expect(dialog.locator(".tile.marked")).toHaveText(`${wrong.killer.tile}`);
  await expectAccessible(page);
  await press(page, ["Escape"]);

  await choose(page, "Export");
  await page.getByLabel("Put the coach's arrow and reason").check();
  const picture = page.waitForResponse(/replay\.png.*arrow=\w&caption=/);
  await button(page, "Save").click();
  expect((await picture).ok()).toBe(true);

  await page.emulateMedia({ reducedMotion: "reduce" });
  await choose(page, "Clip");
  await page.getByLabel("with the coach's arrow and reason").check();
  await expect(dialog.locator(".arrow")).toHaveAttribute("data-dir", better.moves[0].step.dir);
  await expect(part(page, "remark")).toHaveText(/^\w+ .+\. \w+ was better\.$/);
  await button(page, "Cancel").click();

  // Set up gives the same numbers, and a drill has the tile that the mistake put at risk.
  await choose(page, "Set up");
  await expect(page.locator(".bench [data-part=chancesOf]")).toHaveText(goal);
  expect(await figures(page)).toEqual(inReplay);
  await page.getByRole("link", { name: "Drill this" }).click();
  await expect(part(page, "subtitle")).toHaveText(`Make ${goal.match(/\d+/)}`);
});

test("a lost game names a habit, and leads to its moment and to a drill", async ({
  page,
  server,
  play,
}) => {
  const { id } = await play({ seed: LOST.seed });
  await press(page, LOST.moves);
  await expect(part(page, "habit")).toContainText("Keep your largest tile in a corner.");
  await expectAccessible(page);
  await press(page, "u");
  await expect(part(page, "habit")).toBeHidden();
  await press(page, "r");
  await page.getByRole("link", { name: "See the moment" }).click();
  const { habit } = await server.api(`games/${id}/habit`);
  await expectBoard(page, habit.cells);
  await expect(part(page, "moment")).toContainText(`left the ${habit.tile} out of the corner`);
  await expect(part(page, "verdict")).toHaveText("Keep your largest tile in a corner.");
  await expect(part(page, "notGrade")).toBeVisible();
  await expectAccessible(page);
  // A step leads to the plain replay, which has the way back to the moment.
  await press(page, "RL");
  await expect(part(page, "verdict")).toContainText(`Move ${habit.ply} went`);
  await page.getByRole("link", { name: "Keep your largest tile in a corner." }).click();
  await page.getByRole("link", { name: "Practise it" }).click();
  await expect(part(page, "about")).toHaveText("Keep your largest tile in a corner.");
  await expect(part(page, "subtitle")).toHaveText(`Make ${habit.drill.goal.tile}`);
  await expectBoard(page, habit.cells);
});

test("a drill judges by its own goal, so the merges on the way to it are no slips", async ({
  page,
  visit,
}) => {
  await visit("drill?cells=edcb889a33100101&tile=32768");
  await page.getByLabel("Warn me of poor moves").check();
  const judged = page.waitForResponse("**/drills/advice");
  await press(page, "R");
  const { tile, moves } = await (await judged).json();
  expect([tile, moves.R.cost < 0.02]).toEqual([32768, true]);
  await expect(part(page, "slip")).toBeEmpty();
});

test("a failed drill shows the move that lost it, and steps back to it uncounted", async ({
  page,
  visit,
}) => {
  await visit("drill?cells=a987345633000000&held=0,1,2,3,4,5,6,7");
  await expect(part(page, "status")).toContainText("Move with");
  await press(page, "D");
  await expect(part(page, "slip")).toContainText("Move 1 lost it: Down.");
  await expect(part(page, "slip")).toContainText("Judged by the drill's goal");
  await expectAccessible(page);
  await expectShown(page, "Down pulls the 1024 out of its corner.", "Down", "Up");
  await press(page, "u");
  await expectBoard(page, "a987345633000000");
  await press(page, "U");
  await expect(part(page, "status")).toHaveText("Done, in 1 move! · practice, not counted");
  await expect(part(page, "mine")).toContainText("0 of 1");
});

test("Set up gives one sentence, and Show me has the move to avoid", async ({ page, visit }) => {
  await visit("board?cells=9853674242311213");
  const reason = "Down ends the game, whichever tile comes.";
  await expect(part(page, "reason")).toHaveText(`${reason} Show me`);
  await expectShown(page, reason, "Down", "Up");
  await page.setViewportSize({ width: 960, height: 640 });
  await expect(page.getByRole("link", { name: "Drill this" })).toBeInViewport({ ratio: 1 });
});

test("a puzzle's answer has the reason of the game's mistake, and Show me", async ({
  page,
  server,
  visit,
}) => {
  await visit(`g/${(await server.api("replays", LOST)).id}/0`);
  await button(page, "Analyse").click();
  await expect(part(page, "accuracy")).toBeVisible();
  await visit("puzzles");
  await expect(part(page, "reason")).toBeHidden();
  await button(page, "Give up").click();
  // The game's last move, which that tile ended.
  const reason = "Up loses to a new 2 in row 4, column 1.";
  await expect(part(page, "reason")).toHaveText(`${reason} Show me`);
  await expectAccessible(page);
  await expectShown(page, reason, "Up", "Down");
});

test("an endgame that I hold has its chance, though the moves hardly differ", async ({
  page,
  server,
  visit,
}) => {
  const board = { cells: "dcba678911222211", size: "4x4", held: [0, 1, 2, 3, 4, 5, 6, 7] };
  await visit(`board?${new URLSearchParams(board)}`);
  await expect(part(page, "chancesOf")).toHaveText(/^Chance of making \d+ · exact$/);
  await expect(page.locator("[data-verdict=best]")).toContainText("%");
  expect((await server.api("advice", { ...board, rules: "classic" })).close).toBe(true);
});

test("a large endgame shows its progress, and can be cancelled", async ({ page, visit }) => {
  await visit("board?cells=edcb009a00100101&held=0,1,2,3,6,7");
  await expect(page.getByRole("progressbar")).toBeVisible();
  await button(page, "Cancel").click();
  await expect(part(page, "solving")).toHaveText(/Not solved/);
  await expect(button(page, "Solve")).toBeVisible();
  await expect(part(page, "chancesOf")).toHaveText(/estimate$/);
  await expect(part(page, "otherGoal")).toBeHidden();
});

test("the library analyses a selection behind other screens, and Study says why no puzzle came", async ({
  page,
  server,
  visit,
}) => {
  const games = [await server.importLong(8), await server.importLong(12, "2")];
  const held = [];
  await page.route("**/analysis", (route) => held.push(route), { times: 1 });
  await visit("library");
  await button(page, "Select").click();
  await button(page, "All on this page").click();
  await button(page, "Analyse").click();
  await expect(part(page, "analysing")).toContainText("Analysing game 1 of 2");
  await tab(page, "Watch").click();
  await expect.poll(() => held.length).toBe(1);
  await held[0].continue();
  await expect(page.locator(".toast")).toContainText("Analysed 2 games.");
  for (const { id } of games) await server.api(`games/${id}/analysis/stored`);
  await tab(page, "Study").click();
  await expect(page.getByText("gave no puzzle: the coach only guesses")).toBeVisible();
});
