// Share, follow links and the overlay.

import {
  button,
  expect,
  expectBoard,
  gameId,
  part,
  press,
  savedMoves,
  sharedLink,
  test,
} from "./support.js";

const END = "0001000000030011";
const link = (page) => page.getByRole("textbox", { name: "Link" });

test("Share is one choice, one whole link, one Copy and its QR code, and fits the window", async ({
  page,
  server,
  play,
}) => {
  await play({ seed: "42", name: "Ada" });
  await press(page, "LURD");
  await savedMoves(page, server, 4);
  await page.evaluate(() => {
    navigator.clipboard.writeText = async (text) => Object.assign(window, { copied: text });
  });
  await button(page, "Share").click();
  for (const what of ["game", "follow", "overlay", "challenge"]) {
    await page.getByLabel("What to share").selectOption(what);
    if (what === "challenge") await button(page, "Challenge a friend").click();
    const url = await link(page).inputValue();
    const code = await (await fetch(`${server.url}/api/qr?text=${encodeURIComponent(url)}`)).text();
    await expect(page.getByRole("img", { name: "QR code" })).toHaveAttribute(
      "src",
      `data:image/svg+xml,${encodeURIComponent(code)}`,
    );
    await page.getByRole("button", { name: /^Cop/ }).click();
    expect(await page.evaluate(() => window.copied)).toBe(url);
    for (const box of [link(page), page.getByRole("dialog")])
      expect(await box.evaluate((node) => node.scrollHeight - node.clientHeight), what).toBe(0);
  }
});

test("Share says who can open a link and offers the network first, and a sign stays while that is on", async ({
  page,
  server,
  play,
  stranger,
}) => {
  const { cells } = await play();
  await button(page, "Share").click();
  await expect(part(page, "reach")).toHaveText("Only this computer can open this link.");
  await page.getByRole("dialog").locator("input").first().check();
  await expect(part(page, "reach")).toContainText("Anyone on this network");
  const { link_base } = await server.api("me");
  expect(new URL(link_base).port).not.toBe(server.port);
  await expect(link(page)).toHaveValue(new RegExp(`^${link_base}g/`));
  await stranger.goto(
    Object.assign(new URL(await link(page).inputValue()), { hostname: "127.0.0.1" }).href,
  );
  await expectBoard(stranger, cells);

  await button(page, "Close").click();
  await page.reload();
  await button(page, "Shared on this network").click();
  await button(page, "Stop sharing").click();
  await expect(button(page, "Shared on this network")).toBeHidden();
  expect((await server.api("me")).share.on).toBe(false);
});

test("a phone that holds the computer's own key is given a new one on the shared port, and is told", async ({
  page,
  server,
}) => {
  const { url } = await server.api("share", { on: true }, "PUT");
  const shared = Object.assign(new URL(url), { hostname: "127.0.0.1" }).href;
  await page.addInitScript((key) => {
    if (location.port && !localStorage.getItem("tilefold.key"))
      localStorage.setItem("tilefold.key", key);
  }, server.key);
  await page.goto(`${shared}#/new?seed=42`);
  await expect(page.locator(".toast")).toContainText("this device has a new one");
  await press(page, "L");
  await savedMoves(page, server, 1);
  expect(await page.evaluate(() => JSON.stringify(localStorage))).not.toContain(server.key);
  expect((await server.api("games")).total).toBe(0);
});

test("at any move of a game in play I choose between this move and live, and each link opens that", async ({
  page,
  server,
  play,
  visit,
  stranger,
}) => {
  const { id } = await play();
  await press(page, "LU");
  await savedMoves(page, server, 2);
  const { cells } = await server.api(`games/${id}`);
  const [move, live] = [`${server.url}/g/${id}/2`, `${server.url}/g/${id}?watch`];
  expect(await sharedLink(page, "move")).toBe(move);
  for (const ply of [1, 2]) {
    await visit(`g/${id}/${ply}`);
    await expectBoard(page, (await server.api(`games/${id}?at=${ply}`)).cells);
    expect(await sharedLink(page, "move")).toBe(`${server.url}/g/${id}/${ply}`);
    expect(await sharedLink(page, "game")).toBe(live);
  }

  await stranger.goto(live);
  await expectBoard(stranger, cells);
  await visit(`g/${id}`);
  await part(page, "saved").waitFor();
  await press(page, "RD");
  await expectBoard(stranger, END);
  await stranger.goto(`${move}.`);
  await expectBoard(stranger, cells);
  await stranger.goto(`${server.url}/#/watch`);
  await stranger.getByLabel("Open a friend's link").fill(move);
  await stranger.keyboard.press("Enter");
  await expect(stranger).toHaveURL(`${server.url}/#/g/${id}/2`);
});

for (const what of ["follow", "overlay"]) {
  test(`the ${what} link follows my moves, without polling, until I withdraw it`, async ({
    page,
    server,
    play,
    player,
    stranger,
  }) => {
    const first = await play();
    const url = await sharedLink(page, what);
    await stranger.goto(url);
    await expectBoard(stranger, first.cells);
    const polls = [];
    stranger.on(
      "request",
      (request) => /channels\/\w+$/.test(request.url()) && polls.push(request.url()),
    );
    const second = await player({ size: "3x3" });
    await expectBoard(stranger, (await server.api(`games/${second.id}`)).cells);
    second.leave();
    await press(page, "LURD");
    await expectBoard(stranger, END);
    await press(page, "n");
    await expect(part(page, "moves")).toHaveText("0 moves");
    const { cells } = await server.api(`games/${gameId(page)}`);
    await expectBoard(stranger, cells);
    expect(polls).toEqual([]);

    await button(page, "Share").click();
    await page.getByLabel("What to share").selectOption(what);
    await button(page, "Withdraw link").click();
    await page
      .getByRole("dialog", { name: "Are you sure?" })
      .getByRole("button", { name: "Withdraw link" })
      .click();
    await expect(link(page)).not.toHaveValue(url);
    await expect(stranger.locator(".board")).toHaveCount(0);
    await expect(stranger.getByText("The player has withdrawn this link.")).toHaveCount(
      what === "follow" ? 1 : 0,
    );
    await stranger.goto(await link(page).inputValue());
    await expectBoard(stranger, cells);
  });
}

test("an overlay is transparent, retries, and never shows a button or an error or takes a key", async ({
  page,
  server,
  play,
  stranger,
}) => {
  const first = await play();
  await stranger.goto(await sharedLink(page, "overlay"));
  await expectBoard(stranger, first.cells);
  await expect(stranger.locator("body")).toHaveCSS("background-color", "rgba(0, 0, 0, 0)");
  await stranger.evaluate(() => {
    const { fetch } = window;
    window.fetch = () => {
      Object.assign(window, { fetch, failed: true });
      return Promise.reject(new TypeError("the network is down"));
    };
    window.seen = [];
    const look = () =>
      seen.push(
        ...[...document.querySelectorAll("button, a, dialog, .message")].filter(
          (node) => node.offsetWidth,
        ),
      );
    new MutationObserver(look).observe(document.body, { subtree: true, childList: true });
  });
  await press(page, "LURD");
  await expectBoard(stranger, END);
  await press(stranger, ["L", "Home", "?", "p"]);
  await expectBoard(stranger, END);
  await press(page, "n");
  await expect(part(page, "moves")).toHaveText("0 moves");
  await expectBoard(stranger, (await server.api(`games/${gameId(page)}`)).cells);
  expect(await stranger.evaluate(() => [window.failed, seen.length])).toEqual([true, 0]);
});

test("the overlay's name, clock, best and splits are set in Share, with a preview", async ({
  page,
  server,
  play,
  player,
  stranger,
}) => {
  const earlier = await player({});
  await earlier.play("LURD".repeat(10));
  const { score } = await server.api(`games/${earlier.id}`);
  await play({ seed: "42", name: "Ada" });
  await press(page, "LURD");
  await savedMoves(page, server, 4);
  await button(page, "Share").click();
  await page.getByLabel("What to share").selectOption("overlay");
  const preview = page.getByRole("img", { name: "Preview" });
  await expect(preview).toHaveText(/^\s*Score\s*12/, { useInnerText: true });
  for (const name of ["Name", "Time", "Best", "Splits"])
    await page.getByRole("checkbox", { name, exact: true }).check();
  await expect(part(page, "watchers")).toHaveText("");
  await button(page, "Close").click();
  await button(page, "Share").click();
  await page.getByLabel("What to share").selectOption("overlay");
  await stranger.goto(await link(page).inputValue());
  for (const overlay of [preview, stranger.locator(".overlay")]) {
    await expect(overlay).toHaveText(
      new RegExp(`^\\s*Ada\\s+Score\\s*12\\s+Best\\s*${score}\\s+Time\\s*\\d:\\d\\d`),
      { useInnerText: true },
    );
    await expect(overlay.locator('.splits [data-exp="3"]')).toBeInViewport({ ratio: 1 });
  }
});
