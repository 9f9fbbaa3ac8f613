// Nothing is covered, out of reach or in the way: toasts, dialogs, a race's panel, and the focus.

import { Player } from "./peers.js";
import { enterAs, keyOfEntrant, names, phase, raceId } from "./racing.js";
import { button, expect, part, press, test } from "./support.js";

test.use({ reducedMotion: "reduce" });

const PHONES = [
  { width: 320, height: 568 },
  { width: 667, height: 320 },
];

test("on a phone either way up, a toast covers neither the score, the board nor a tab", async ({
  page,
  play,
}) => {
  await play({ start: "66".padEnd(16, "0") });
  await press(page, "L");
  // A copy of its words outlasts the toast's time.
  await page.locator(".toast").evaluate((toast) => {
    const observer = new MutationObserver(() => {
      observer.disconnect();
      toast.replaceChildren(...toast.cloneNode(true).children);
    });
    observer.observe(toast, { childList: true });
  });
  await button(page, "Hide splits").click();
  await expect(page.locator(".toast")).toContainText("Settings can show");
  for (const size of PHONES) {
    await page.setViewportSize(size);
    await expect(page.locator(".toast")).toBeInViewport({ ratio: 1 });
    const covered = await page.locator(".score, .board, nav").evaluateAll((nodes) => {
      const a = document.querySelector(".toast").getBoundingClientRect();
      const meets = (b) =>
        a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
      return nodes.filter((node) => meets(node.getBoundingClientRect())).map((it) => it.className);
    });
    expect(covered, `${size.width}`).toEqual([]);
  }
});

test.describe("by touch", () => {
  test.use({ hasTouch: true });

  test("a long dialog's buttons stay in view, and Settings calls up no keyboard", async ({
    page,
    play,
  }) => {
    await play();
    for (const size of PHONES) {
      await page.setViewportSize(size);
      await button(page, "Settings").click();
      await expect(button(page, "Close")).toBeInViewport({ ratio: 1 });
      await expect(page.getByLabel("Your name")).not.toBeFocused();
      await button(page, "Close").click();
      await button(page, "New game").click();
      await page.getByLabel("Classic").click();
      await expect(button(page, "Start")).toBeInViewport({ ratio: 1 });
      await button(page, "Cancel").click();
    }
  });
});

test("on plain HTTP, New game first opens with the server gone", async ({ page, server, play }) => {
  await page.addInitScript(() =>
    Object.defineProperty(window, "isSecureContext", { value: false }),
  );
  const asked = ["new-game", "settings"].map((name) =>
    page.waitForResponse(`**/dialogs/${name}.js`),
  );
  await play();
  // Loading a module again waits for its imports, styles and words.
  for (const response of await Promise.all(asked))
    await page.evaluate(async (url) => {
      const { load } = await import(new URL("../core/load.js", url));
      await load(import(url));
    }, response.url());
  await server.kill();
  await button(page, "New game").click();
  await expect(button(page, "Start")).toBeVisible();
});

test("New race offers only goals that can be reached, and makes a race of seven days", async ({
  page,
  server,
  visit,
}) => {
  await visit("races");
  await button(page, "New race").click();
  const chosen = page.getByLabel("Goal").locator(":checked");
  await page.getByLabel("Rows").selectOption("2");
  await page.getByLabel("Columns").selectOption("2");
  await expect(chosen).toHaveText("Most points");
  await page.getByLabel("Rows").selectOption("4");
  await page.getByLabel("Columns").selectOption("4");
  await page.getByLabel("Goal").selectOption("First to 32768");
  await page.getByLabel("Rules").selectOption("sprint");
  await expect(chosen).toHaveText("First to 2048");
  await expect(page.locator("option", { hasText: "First to 4096" })).toHaveAttribute("disabled");
  await page.getByLabel("Rules").selectOption("classic");
  await page.getByLabel("Goal").selectOption("First to 4096");
  await page.getByLabel("When").selectOption("Any time in the next 7 days");
  await button(page, "Create").click();
  await phase(page, "running");
  const race = await server.api(`races/${raceId(page)}`);
  expect(race).toMatchObject({ live: false, goal: { tile: 4096 } });
  expect(race.ends_at - race.created_at).toBe(7 * 86_400_000);
});

test("in a small window eight entrants and Give up are in view, and the focus is never lost", async ({
  page,
  server,
  visit,
}) => {
  await page.setViewportSize({ width: 960, height: 640 });
  const { id } = await server.api("races", { live: true });
  for (let i = 1; i < 8; i++) await enterAs(server, id, i, `Player ${i}`);
  await visit(`r/${id}`);
  await page.getByLabel("Your name").fill("Ada");
  await page.keyboard.press("Enter");
  await expect(page.locator(".entrants .mine")).toBeVisible();
  await expect(page.locator("main :focus")).toBeVisible();
  await button(page, "Start the race").press("Enter");
  await phase(page, "running");
  await expect(page.locator(".entrant")).toHaveCount(8);
  for (const node of await page.locator(".entrant, [data-do=resign]").all())
    await expect(node).toBeInViewport({ ratio: 1 });

  await visit("leaderboard");
  await button(page, "Play a ranked game").press("Enter");
  await button(page, "Start").press("Enter");
  await expect(part(page, "myStage")).toBeVisible();
  await button(page, "Pause").press("Enter");
  await expect(button(page, "Continue")).toBeFocused();
});

test("the waiting room is in order, and on a phone my card is in view though I trail", async ({
  page,
  server,
  visit,
}) => {
  const { id } = await server.api("races", { live: true });
  await server.api(`races/${id}/bots`, { strength: "easy" });
  const people = ["ali", "Bo", "Émile", "Mei", "Player 2", "Player 10"];
  const games = await Promise.all(
    people.map(async (name, i) => (await enterAs(server, id, i, name)).json()),
  );
  await server.api(`races/${id}/entries`, { name: "Zoe" });
  await visit(`r/${id}`);
  await expect(names(page)).toHaveText(["Zoe (you)", ...people, /^Easy/]);
  await server.api(`races/${id}/start`, {});
  await phase(page, "running");
  for (const [i, game] of games.entries()) {
    const rival = await new Player({ url: server.url, key: keyOfEntrant(i) }, game).join();
    await rival.play("LURD".repeat(5));
    rival.leave();
  }
  await expect(page.locator(".mine [data-part=rank]")).toHaveText(/^[78]$/);
  for (const size of PHONES) {
    await page.setViewportSize(size);
    await expect(page.locator(".entrants .mine")).toBeInViewport({ ratio: 1 });
  }
});
