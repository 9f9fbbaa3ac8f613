// The clock and the unaided score say what really happened, and the page says what it does.

import {
  button,
  choose,
  expect,
  expectBoard,
  part,
  press,
  savedMoves,
  tab,
  test,
} from "./support.js";

const BIG = { size: "8x8", seed: "1" };
const TO_THE_END = "LURD".repeat(40);

test("in a game that is opened again, the clock waits for my first move", async ({
  page,
  server,
  player,
  visit,
  wait,
}) => {
  const earlier = await player(BIG);
  await earlier.play("LURD", 1000);
  earlier.leave();
  await visit(`g/${earlier.id}`);
  await expect(part(page, "time")).toHaveText("0:04");
  await wait(100_000);
  await press(page, "L");
  await savedMoves(page, server, 5);
  await wait(2000);
  await press(page, "U");
  await savedMoves(page, server, 6);
  expect((await server.api(`games/${earlier.id}`)).time).toBe(6000);
});

test("a pause holds against P, and the clock stands in the replay", async ({
  page,
  server,
  play,
  visit,
  wait,
}) => {
  const { id } = await play(BIG);
  await press(page, "L");
  await savedMoves(page, server, 1);
  await press(page, ["Escape", "p"]);
  await expect(button(page, "Replay")).toBeDisabled();
  await expect(page.locator(".tiles")).toBeHidden();
  await visit(`g/${id}/1`);
  await expect(button(page, "Continue")).toBeVisible();
  await expect(page.getByRole("slider")).toBeVisible();
  await wait(50_000);
  await press(page, "p");
  await expect(part(page, "cover")).toBeVisible();
  await expect(part(page, "time")).toHaveText("0:00");
});

for (const key of ["u", "t"]) {
  test(`the first ${key === "u" ? "undo" : "hint"} says that it ends the unaided score`, async ({
    page,
    server,
    play,
  }) => {
    const { id } = await play({ size: "8x8" });
    await expect(async () => {
      await press(page, "LURD");
      expect(await part(page, "score").textContent()).not.toBe("0");
    }).toPass();
    await expect(part(page, "saved")).toHaveText("Saved");
    await press(page, key);
    const said = page.getByText("unaided score stays at");
    await expect(said).toBeVisible();
    await expect(said).toContainText(`at ${(await server.api(`games/${id}`)).unaided}.`);
  });
}

test("a hint before the first points says nothing of the unaided score", async ({ page, play }) => {
  // Only a game with a seed of the server's counts, so games are made until a move merges nothing.
  const canSlide = ({ cells }) => /^(0000|[1-9]000|0[1-9]00|00[1-9]0|000[1-9]){4}$/.test(cells);
  let game = await play({});
  while (!canSlide(game)) game = await play({});
  await press(page, /^(....)*[1-9]000/.test(game.cells) ? "R" : "L");
  await expect(part(page, "moves")).toHaveText("1 move");
  await expect(part(page, "score")).toHaveText("0");
  await press(page, "t");
  await expect(page.locator(".notice.hint")).toBeVisible();
  expect(await page.locator(".toast").textContent()).toBe("");
});

for (const way of ["Set up", "Drill this", "Play from here"]) {
  test(`${way}, from the game that I am playing, asks and counts as a hint`, async ({
    page,
    server,
    player,
    visit,
  }) => {
    const me = await player({});
    await me.play("LURD");
    me.leave();
    await visit(`g/${me.id}/2`);
    await choose(page, way);
    await button(page, "Cancel").click();
    expect((await server.api(`games/${me.id}`)).hints).toBe(0);
    await choose(page, way);
    await button(page, "Count it as a hint").click();
    await expect(page.locator(".bench, .playing")).toBeVisible();
    expect((await server.api(`games/${me.id}`)).hints).toBe(1);
  });
}

test("after an undo, the rank says which score it goes by", async ({ page, player, play }) => {
  await (await player({ size: "2x2" })).play(TO_THE_END);
  await play({ size: "2x2" });
  await press(page, TO_THE_END);
  await expect(part(page, "rank")).toHaveText(/of your 2 games$/);
  const score = await part(page, "score").textContent();
  await press(page, "ur");
  await expect(part(page, "rank")).toContainText(`of your 2 games, by its highest score, ${score}`);
});

for (const viewport of [
  { width: 1000, height: 680 },
  { width: 320, height: 568 },
]) {
  test(`at ${viewport.width} pixels, Redo stays under a finger that taps past the end`, async ({
    page,
    play,
  }) => {
    await page.setViewportSize(viewport);
    await play({ size: "2x2", seed: "1" });
    await press(page, TO_THE_END);
    await expect(button(page, "Play again")).toBeVisible();
    await press(page, "u");
    await expect(button(page, "Hint")).toBeVisible();
    const { x, y, width, height } = await button(page, "Redo").boundingBox();
    await button(page, "Redo").click();
    await expect(button(page, "Play again")).toBeVisible();
    const under = (point) => document.elementFromPoint(...point).closest("button")?.dataset.do;
    for (const share of [0.2, 0.8])
      expect(await page.evaluate(under, [x + width * share, y + height * share])).toBe("redo");
    const tools = await part(page, "tools").evaluate((row) => row.scrollWidth - row.clientWidth);
    expect(tools).toBe(0);
  });
}

test("a game that is deleted elsewhere says so, and is not said to be kept", async ({
  page,
  server,
  play,
}) => {
  const { id } = await play();
  await press(page, "LU");
  await savedMoves(page, server, 2);
  await fetch(`${server.url}/api/games/${id}`, {
    method: "DELETE",
    headers: { authorization: `Bearer ${server.key}` },
  });
  await expect(page.locator(".notice")).toHaveText("This game was deleted.");
  await expect(part(page, "saved")).toBeHidden();
  await button(page, "Play again").click();
  await expect(part(page, "moves")).toHaveText("0 moves");
  await expect(page.locator(".notice")).toBeHidden();
});

test("a watcher's swipe tries nothing unasked, and the way back is to the live game", async ({
  server,
  player,
  stranger,
}) => {
  const them = await player(BIG);
  await them.play("LURD");
  await stranger.goto(`${server.url}/#/g/${them.id}`);
  await expect(part(stranger, "subtitle")).toContainText("Playing now");
  const swipeUp = async () => {
    const { x, y } = await stranger.getByRole("grid").boundingBox();
    await stranger.mouse.move(x + 50, y + 150);
    await stranger.mouse.down();
    await stranger.mouse.move(x + 50, y + 50);
    await stranger.mouse.up();
  };
  await swipeUp();
  await expect(button(stranger, "Back to the game")).toBeHidden();
  await button(stranger, "Try a move").click();
  await swipeUp();
  await expect(part(stranger, "lineMoves")).toContainText("1 move");
  await expect(part(stranger, "subtitle")).toContainText("Trying other moves");
  await them.play("LURD");
  await expect(part(stranger, "length")).toHaveText("/ 8");
  await button(stranger, "Back to the game").click();
  await expect(button(stranger, "Live")).toHaveAttribute("aria-pressed", "true");
  await expectBoard(stranger, (await server.api(`games/${them.id}`)).cells);

  // The address is the live one again, even while the player is away.
  them.leave();
  await expect(part(stranger, "subtitle")).toContainText("Paused or away");
  await press(stranger, "L");
  await expect(stranger).toHaveURL(/\/7$/);
  await button(stranger, "Live").click();
  await expect(stranger).toHaveURL(/\?watch$/);
});

test("a link opens without its scheme, among other words, and to a board", async ({
  page,
  server,
  visit,
}) => {
  const { id } = await server.api("games", BIG);
  const { channel } = await server.api("me");
  await visit("watch");
  for (const [text, opened] of [
    [`127.0.0.1:${server.port}/#/p/${channel}`, ".reviewing, .message"],
    [`Watch me and/or not: ${server.url}/g/${id}?watch, now!`, ".reviewing"],
    [`${server.url}/#/board?cells=1100&size=2x2&rules=classic`, ".bench"],
  ]) {
    await page.getByLabel("Open a friend's link").fill(text);
    await page.keyboard.press("Enter");
    await expect(page.locator(opened)).toBeVisible();
    await tab(page, "Watch").click();
  }
  await page.getByLabel("Open a friend's link").fill("either/or");
  await page.keyboard.press("Enter");
  await expect(page.locator(".toast")).toContainText("That is not a link");
});

test("on a phone, large text and a toast leave every tab in view", async ({ page, play }) => {
  await page.setViewportSize({ width: 360, height: 640 });
  await play({ start: "66".padEnd(16, "0") });
  await press(page, "LURD");
  await button(page, "Hide splits").click();
  await expect(page.locator(".toast")).toContainText("Settings can show");
  const [toast, tabs] = await Promise.all(
    [".toast", "nav"].map((it) => page.locator(it).boundingBox()),
  );
  expect(toast.y + toast.height).toBeLessThanOrEqual(tabs.y);
  // A browser's least font size enlarges text whatever the style says.
  await page.evaluate(() =>
    document.styleSheets[0].insertRule(".top nav a { font-size: 24px !important }"),
  );
  for (const control of await page.locator(".top nav a, .top [data-do=settings]").all())
    await expect(control).toBeInViewport({ ratio: 1 });
});

test("on a phone on its side, with arrow buttons and a hint, nothing lies on the score", async ({
  page,
  play,
}) => {
  await page.setViewportSize({ width: 667, height: 320 });
  await page.addInitScript(() => localStorage.setItem("tilefold.arrows", "on"));
  await play();
  await press(page, "LURDt");
  await expect(page.locator(".hint")).toBeVisible();
  const boxes = await page
    .locator(".bar, .times:visible, .hint, .arrows, .tools")
    .evaluateAll((nodes) => nodes.map((node) => node.getBoundingClientRect().toJSON()));
  boxes.slice(1).forEach((box, i) => {
    expect(box.top).toBeGreaterThanOrEqual(boxes[i].bottom);
  });
  await expect(page.locator(".facts")).toBeInViewport({ ratio: 1 });
});
