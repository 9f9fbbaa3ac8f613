// The first lesson, and what else a newcomer is shown or spared.

import { button, expect, expectBoard, part, press, readBoard, tab, test } from "./support.js";

const status = (page) => part(page, "status");

/** Presses a key, and gives the kind of what the lesson says to it. */
async function move(page, key) {
  await press(page, [key]);
  await expect(page.locator(".stage[aria-busy]")).toHaveCount(0);
  return status(page).getAttribute("data-kind");
}

/** Plays a task as a learner might: Up, Left and Right in turn, Down last, and slips taken back. */
async function finishTask(page) {
  const cells = async () => (await page.evaluate(readBoard)).read;
  for (;;) {
    const before = await cells();
    for (const dir of "ULRD") {
      const kind = await move(page, dir);
      if (kind === "good") return;
      if ((await status(page).textContent()).startsWith("No moves left"))
        await button(page, "Again").click();
      else if (kind === "bad") await move(page, "u");
      if ((await cells()) !== before) break;
    }
  }
}

test("the lesson is offered in one game only, and is always under Study", async ({
  page,
  play,
}) => {
  const offer = page.getByRole("link", { name: "Learn it in five minutes" });
  await play();
  await expect(offer).toBeVisible();
  await play();
  await expect(page.locator(".tip")).toBeVisible();
  await expect(offer).toBeHidden();
  await tab(page, "Study").click();
  await page.getByRole("link", { name: "Start the lesson" }).click();
  await expect(page.getByRole("heading", { name: "Merging" })).toBeVisible();
});

test("the lesson is played to its end by keys, with no coach and no game stored", async ({
  page,
  server,
  visit,
}) => {
  await page.emulateMedia({ reducedMotion: "reduce" });
  await page.route("**/advice", (route) => route.abort());
  const next = async (chapter) => {
    await move(page, "Enter");
    await expect(page.getByRole("heading", { level: 1 })).toHaveText(chapter);
  };
  await visit("lesson");
  await expect(status(page)).toContainText("left arrow key");
  expect(await move(page, "L")).toBe("good");
  await next("Merging");
  await finishTask(page);

  await next("The corner");
  expect([await move(page, "U"), await move(page, "L")]).toEqual(["", "good"]);
  await next("The corner");
  await finishTask(page);

  await next("Three directions");
  expect(await move(page, "D")).toBe("bad");
  await page.reload();
  await expect(status(page)).toContainText("That was Down");
  await move(page, "Enter");
  await expectBoard(page, "9876101200100000");
  await finishTask(page);

  await next("The full row");
  await move(page, "R");
  await expect(status(page)).toContainText("out of its corner");
  for (const key of ["u", "U"]) await move(page, key);
  expect(await move(page, "R")).toBe("good");
  await next("The full row");
  await finishTask(page);

  await next("The chain");
  await press(page, "URRRULLL");
  await expect(status(page)).toHaveText("You made 2048!");
  await page.getByRole("link", { name: "Drills" }).click();
  await expect(page.getByRole("link", { name: "Take it again" })).toBeVisible();
  expect((await server.api("games")).total).toBe(0);
});

test("a newcomer sees no split below 128", async ({ page, play }) => {
  await play({ start: "55".padEnd(16, "0"), seed: "1" });
  await press(page, "L");
  await expect(part(page, "score")).toHaveText("64");
  await expect(part(page, "times")).toBeHidden();
  await play({ start: "5560".padEnd(16, "0"), seed: "1" });
  await press(page, "LL");
  await expect(part(page, "splits").locator("tr").first()).toContainText("128");
});
