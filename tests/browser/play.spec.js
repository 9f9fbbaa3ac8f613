// Playing, with the faults that players of other 2048 programs have reported.

import {
  button,
  coveredDigits,
  expect,
  expectBoard,
  gameId,
  part,
  press,
  readBoard,
  savedMoves,
  test,
} from "./support.js";

const BIG = { size: "8x8", seed: "1" };
const NEARLY_WON = { start: "aa00000000000000", seed: "1" };

test("the first visit starts a game, keeps early keys, and the next visit resumes it", async ({
  page,
  server,
  visit,
}) => {
  let open;
  const gate = new Promise((resolve) => {
    open = resolve;
  });
  await page.route("**/api/me/game", (route) => gate.then(() => route.continue()));
  await visit("");
  await press(page, "LURDLURD");
  open();
  await expect(part(page, "moves")).toHaveText(/^[4-8] moves/);
  await expect(part(page, "saved")).toHaveText("Saved");
  const game = await server.api(`games/${gameId(page)}`);
  await page.goto(server.url);
  await expect(page).toHaveURL(new RegExp(`#/g/${game.id}$`));
  await expectBoard(page, game.cells);
});

test("50 keys 10 ms apart are all played, in order", async ({ page, server, play }) => {
  const { id } = await play(BIG);
  const moves = "LURD".repeat(13).slice(0, 50);
  for (const move of moves) {
    await press(page, move);
    await new Promise((resolve) => setTimeout(resolve, 10));
  }
  expect(await savedMoves(page, server, 50)).toBe(moves);
  await expectBoard(page, (await server.api(`games/${id}`)).cells);
});

test("undo goes back to the start and redo returns", async ({ page, play }) => {
  const { cells } = await play();
  await press(page, "LURDuuuuuu");
  await expectBoard(page, cells);
  await expect(button(page, "Undo")).toBeDisabled();
  await button(page, "Redo").click();
  await press(page, ["r", "Control+y", "Control+Shift+z"]);
  await expectBoard(page, "0001000000030011");
  await expect(part(page, "score")).toHaveText("12");
});

for (const motion of ["no-preference", "reduce"]) {
  test(`tiles keep their identity, and animate unless motion is reduced (${motion})`, async ({
    page,
    play,
    browserName,
  }) => {
    test.skip(motion === "reduce" && browserName === "firefox", "it cannot be emulated there");
    if (motion === "reduce") await page.emulateMedia({ reducedMotion: motion });
    await play({ start: "0110000300005000", seed: "1" });
    const seen = page.evaluate(() => {
      const tiles = [...document.querySelectorAll(".tile")];
      return new Promise((resolve) => {
        const changes = [];
        new MutationObserver((more) => {
          changes.push(...more);
          if (!changes.some(({ type }) => type === "childList")) return;
          const animations = document.querySelector(".game").getAnimations({ subtree: true });
          resolve({
            eightMoved: tiles[2].isConnected && tiles[2].style.transform,
            stillTouched: changes.some(({ target }) => tiles[3].contains(target)),
            durations: animations.map(({ effect }) => effect.getTiming().duration).sort(),
          });
        }).observe(document.querySelector(".tiles"), {
          subtree: true,
          childList: true,
          attributes: true,
        });
      });
    });
    await page.evaluate(() => {});
    await press(page, "L");
    const durations = motion === "reduce" ? [] : [100, 100, 100, 140, 200, 600];
    expect(await seen).toEqual({
      eightMoved: "translate(0%, 100%)",
      stillTouched: false,
      durations,
    });
  });
}

test("in a race tiles start to slide before the server answers, but the new one waits", async ({
  page,
  server,
  visit,
  browserName,
}) => {
  test.skip(browserName === "firefox", "its driver shows no websocket's frames");
  const { id } = await server.api("races", {});
  const { cells } = await server.api(`races/${id}/entries`, { name: "Nia" });
  const slides = page
    .waitForEvent("websocket", (socket) => socket.url().includes("/games/"))
    .then((socket) => socket.waitForEvent("framereceived", (it) => /slides/.test(it.payload)));
  await visit(`r/${id}`);
  await slides;
  await expectBoard(page, cells);
  await server.pause();
  await press(page, /^(.000)+$/.test(cells) ? "R" : "L");
  await expect.poll(async () => (await page.evaluate(readBoard)).drawn).not.toBe(cells);
  expect(await page.evaluate(readBoard)).toMatchObject({ read: cells, tiles: 2 });
});

test("keys and taps on their way when the win appears lose nothing", async ({
  page,
  server,
  play,
}) => {
  const { id } = await play(NEARLY_WON);
  await press(page, ["L", "Enter", "Space", "D", "R"]);
  await expect(page.locator(".notice")).toContainText("You made 2048!");
  expect(await savedMoves(page, server, 3)).toBe("LDR");
  await button(page, "Keep going").click();
  expect(gameId(page)).toBe(id);

  const sprint = await play({ ...NEARLY_WON, rules: "sprint" });
  const tapped = page.evaluate(
    () =>
      new Promise((resolve) => {
        new MutationObserver((_, observer) => {
          observer.disconnect();
          document.querySelector("[data-do=again]").click();
          dispatchEvent(new KeyboardEvent("keydown", { code: "KeyN" }));
          resolve();
        }).observe(document.querySelector(".notices"), { childList: true });
      }),
  );
  await page.evaluate(() => {});
  await press(page, "LD");
  await tapped;
  expect(await savedMoves(page, server, 1)).toBe("L");
  await expect(part(page, "scoreLabel")).toHaveText("Success");
  expect([gameId(page), (await server.api("games")).total]).toEqual([sprint.id, 2]);
});

test("after New game by accident the previous game is one step away", async ({ page, play }) => {
  const { id } = await play();
  await press(page, "LURD");
  await expectBoard(page, "0001000000030011");
  await press(page, "nLURD");
  await button(page, "Back to it").click();
  await expectBoard(page, "0001000000030011");
  expect(gameId(page)).toBe(id);
});

test("New game takes rules, size and a seed, and a link with those starts the same", async ({
  page,
  server,
  play,
  stranger,
}) => {
  await play();
  await button(page, "New game").click();
  await page.getByRole("radio", { name: "Double" }).check();
  await page.getByLabel("Rows").selectOption("3");
  await page.getByLabel("Seed").fill("wasd");
  await button(page, "Start").click();
  await expect(page.getByRole("alert")).toContainText("A seed is a whole number");
  await page.getByLabel("Seed").fill("8");
  await page.keyboard.press("Enter");
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("Double 3×4");
  await stranger.goto(`${server.url}/#/new?rules=double&size=3x4&seed=8`);
  await expectBoard(stranger, (await server.api(`games/${gameId(page)}`)).cells);
  expect(gameId(stranger)).not.toBe(gameId(page));
});

test("of two tabs the newer plays, and the older watches and can take play back", async ({
  page,
  server,
  play,
}) => {
  await play();
  await press(page, "L");
  await savedMoves(page, server, 1);
  const newer = await page.context().newPage();
  await newer.goto(page.url());
  await expect(page.locator(".notice")).toContainText("being played elsewhere");
  await press(page, "D");
  await press(newer, "UR");
  await expect(part(page, "moves")).toHaveText("3 moves");
  await button(page, "Play here").click();
  await expect(newer.locator(".notice")).toContainText("being played elsewhere");
  await press(page, "D");
  await expectBoard(newer, "0001000000030011");
});

test("letters work by position, and shortcuts and typing are left alone", async ({
  page,
  server,
  play,
}) => {
  await play(BIG);
  await page.evaluate(() => {
    for (const [code, key] of Object.entries({ KeyA: "q", KeyW: "z", KeyD: "в", KeyS: "ы" }))
      document.activeElement.dispatchEvent(
        new KeyboardEvent("keydown", { code, key, bubbles: true }),
      );
  });
  await press(page, "hklj");
  const taken = await page.evaluate(() =>
    [
      { code: "KeyL", key: "l", ctrlKey: true },
      { code: "ArrowLeft", altKey: true },
      { code: "KeyW", key: "w", metaKey: true },
    ].filter((key) => !dispatchEvent(new KeyboardEvent("keydown", { ...key, cancelable: true }))),
  );
  expect(taken).toEqual([]);
  await button(page, "Settings").click();
  await expect(page.getByLabel("Your name")).toBeFocused();
  await page.keyboard.type("wasd un");
  await press(page, ["L", "Enter"]);
  expect(await savedMoves(page, server, 8)).toBe("LURDLURD");
  await expect.poll(async () => (await server.api(`games/${gameId(page)}`)).name).toBe("wasd un");
  await page.keyboard.press("?");
  await expect(page.getByRole("dialog", { name: "Shortcuts" })).toBeVisible();
});

test("with storage blocked the game plays, and says that it will be forgotten", async ({
  page,
  server,
}) => {
  await page.addInitScript(() =>
    Object.defineProperty(window, "localStorage", {
      get() {
        throw new DOMException("blocked", "SecurityError");
      },
    }),
  );
  await page.goto(`${server.url}/#/new?seed=42`);
  await expect(page.locator(".notice")).toContainText("will not remember");
  await press(page, "LURD");
  await expectBoard(page, "0001000000030011");
});

test("a screen reader gets a grid, and each move's merges, new tile and score", async ({
  page,
  server,
  play,
}) => {
  const { id } = await play({ size: "2x3", start: "220000", seed: "1" });
  await press(page, "L");
  await savedMoves(page, server, 1);
  const [[cell, exponent]] = (await server.api(`games/${id}/frames?from=1&count=1`))[0].spawns;
  const spawn = `New ${2 ** exponent} at row ${Math.floor(cell / 3) + 1}, column ${(cell % 3) + 1}.`;
  await expect(page.locator("[aria-live][data-part=speech]")).toHaveText(
    `Left. Merged 8. ${spawn} Score 8.`,
  );
  await expect(page.getByRole("grid", { name: "Board" }).getByRole("row")).toHaveCount(2);
  await expect(page.getByRole("gridcell").first()).toHaveText("8");
});

test("a best score outlives the page, and belongs to its size and rules", async ({
  page,
  server,
  play,
}) => {
  const { id } = await play({});
  await press(page, "LURD".repeat(4));
  await expect(part(page, "saved")).toHaveText("Saved");
  await expect.poll(async () => (await server.api("stats"))[0]?.best).toBeGreaterThan(0);
  await page.goto("about:blank");
  const { score } = await server.api(`games/${id}`);
  for (const [kind, best] of [
    [{}, score],
    [{ size: "5x5" }, 0],
    [{ rules: "sprint" }, 0],
  ]) {
    const stats = page.waitForResponse("**/api/stats");
    await play(kind);
    await (await stats).finished();
    await expect(part(page, "best")).toHaveText(String(best));
  }
});

test("a crash of the server costs nothing: the page plays on, and sends it all later", async ({
  page,
  server,
  play,
}) => {
  await play();
  await press(page, "LU");
  await savedMoves(page, server, 2);
  await server.pause();
  await press(page, "R");
  await expect(part(page, "saved")).toHaveText("Saving");
  await server.kill();
  await expect(part(page, "saved")).toHaveText("Saved on this device");
  await press(page, "D");
  await server.start();
  expect(await savedMoves(page, server, 4)).toBe("LURD");
});

test("a hint shows an arrow that covers no digit, until the next move", async ({
  page,
  server,
  play,
}) => {
  const { id } = await play({ start: "1100abcdbcdeabcd" });
  await press(page, "t");
  await expect(page.locator(".notice p")).toHaveText(/^Best move: \w+$/);
  expect(await coveredDigits(page, ".arrow")).toEqual([]);
  await press(page, await page.locator(".arrow").getAttribute("data-dir"));
  await expect(page.locator(".arrow")).toBeHidden();
  expect(await server.api(`games/${id}`)).toMatchObject({ hints: 1, unaided: 0, ply: 1 });
});

test("a hint in an endgame becomes exact while I look, and counts once", async ({
  page,
  server,
  play,
}) => {
  const { id } = await play({ start: "dcba678914322101" });
  await press(page, "t");
  await expect(page.locator(".notice")).toContainText(/Chance of making \d+ · exact/);
  await expect(page.locator(".notice li")).toHaveText([
    /Left 90\.6%/,
    /Down 0(\.0)?%/,
    /Right 97\.1%/,
  ]);
  expect((await server.api(`games/${id}`)).hints).toBe(1);
});

test("unsaved moves outlast a visit to another screen", async ({ page, server, play }) => {
  const { id } = await play();
  await page.evaluate(() => {
    // The sockets that are open now lose what they are given.
    const { send } = WebSocket.prototype;
    WebSocket.prototype.send = function (message) {
      if (message.includes("join") && window.mended) this.mended = true;
      if (this.mended || message.includes("join")) send.call(this, message);
    };
  });
  await press(page, "LURD");
  await page.getByRole("link", { name: "Library" }).click();
  await expect(part(page, "count")).toHaveText("1–1 of 1");
  await page.evaluate(() => Object.assign(window, { mended: true }) && history.back());
  await expect(page).toHaveURL(new RegExp(id));
  expect(await savedMoves(page, server, 4)).toBe("LURD");
});
