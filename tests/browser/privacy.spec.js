// What is mine alone until I share it, and my devices.

import { readFileSync } from "node:fs";
import {
  button,
  choose,
  expect,
  expectBoard,
  gameId,
  part,
  press,
  savedMoves,
  test,
} from "./support.js";

const END = "0001000000030011";
const inDialog = (page, name) =>
  page.getByRole("dialog").last().getByRole("button", { name, exact: true });

test("Share asks whether others may read a game's title and notes, and my exports have them anyway", async ({
  page,
  server,
  visit,
  stranger,
}) => {
  const { id } = await server.api("replays", { tilefold: 1, seed: "42", moves: "LURD" });
  await visit(`g/${id}/2`);
  await choose(page, "Share");
  await expect(button(page, "Copy")).toBeVisible();
  await expect(part(page, "readers")).toBeHidden();
  await server.api(`games/${id}`, { title: "My secret title" }, "PATCH");
  await server.api(`games/${id}/notes/2`, { text: "My secret note" }, "PUT");
  await page.reload();

  await choose(page, "Export");
  await page.getByRole("radio", { name: "JSON" }).check();
  const download = page.waitForEvent("download");
  await button(page, "Save").click();
  expect(JSON.parse(readFileSync(await (await download).path()))).toMatchObject({
    title: "My secret title",
    notes: [{ text: "My secret note" }],
  });

  await choose(page, "Share");
  await expect(page.getByRole("radio", { name: "No, keep them" })).toBeChecked();
  const link = await page.getByRole("textbox", { name: "Link" }).inputValue();
  for (const [answer, shared] of [
    ["Yes, share them", true],
    ["No, keep them", false],
  ]) {
    await page.getByRole("radio", { name: answer }).check();
    await expect.poll(async () => (await server.api(`games/${id}`)).share_notes).toBe(shared);
    const notes = stranger.waitForResponse("**/notes");
    await stranger.goto(link);
    expect((await (await notes).json()).notes).toHaveLength(shared ? 1 : 0);
    await expect(part(stranger, "title")).toHaveText(shared ? "My secret title" : "Replay");
    await expect(part(stranger, "written")).toHaveText(shared ? "My secret note" : "");
  }
});

test("a phone scans a code, confirms and has my game, until I remove it", async ({
  page,
  server,
  play,
  stranger: phone,
}) => {
  const { id } = await play();
  await press(page, "LU");
  await savedMoves(page, server, 2);
  await button(page, "Share").click();
  await button(page, "Continue on my phone").click();
  await expect(part(page, "news")).toContainText("First share on this network");
  await page
    .getByRole("dialog", { name: "Continue on my phone" })
    .getByRole("checkbox")
    .first()
    .check();
  await expect(page.getByRole("img", { name: "QR code" })).toBeVisible();
  const link = new URL(await page.getByRole("textbox", { name: "Link" }).inputValue());
  expect(link.port).not.toBe(server.port);
  link.hostname = "127.0.0.1";

  await phone.goto(link.href);
  await expect(part(phone, "whose")).toContainText("which has 1 game.");
  expect((await server.api("me/devices")).devices).toHaveLength(1);
  // The join gets through, though its reply does not.
  await phone.route("**/api/pairings/*", (route) => route.fetch().then(() => route.abort()), {
    times: 1,
  });
  await button(phone, "Join this library").click();
  await expect(part(phone, "moves")).toHaveText("2 moves");
  expect(gameId(phone)).toBe(id);
  await press(phone, "RD");
  await expectBoard(phone, END);
  expect(await savedMoves(phone, server, 4)).toBe("LURD");
  await expect(part(page, "news")).toContainText("is now one of your devices");
  await inDialog(page, "Close").click();

  await phone.goto(link.href);
  await expect(phone.locator(".message")).toContainText("This code has been used");

  // A phone that is paired already is not asked to join again.
  const { code } = await server.api("me/pairings", {});
  await phone.goto(`${link.origin}/#/pair/${code}?game=${id}`);
  await expect(part(phone, "whose")).toHaveText("This device has your library already.");
  await button(phone, "Continue").click();
  await expect(part(phone, "moves")).toHaveText("4 moves");

  await button(page, "Settings").click();
  await expect(part(page, "devices").getByRole("listitem")).toHaveCount(2);
  await button(page, "Remove").click();
  await page
    .getByRole("dialog", { name: "Are you sure?" })
    .getByRole("button", { name: "Remove" })
    .click();
  await expect(part(page, "devices")).toBeEmpty();
  await expect(phone.locator(".notice")).toContainText("This device has been removed");
  await phone.goto(`${link.origin}/#/library`);
  await expect(part(phone, "count")).toHaveText("No games here yet.");
  expect((await server.api("games")).total).toBe(1);
});

test("a code that has expired gives way to a new one", async ({ page, server }) => {
  await page.clock.install();
  await page.goto(server.url);
  await page.getByRole("grid").waitFor();
  await button(page, "Settings").click();
  await button(page, "Continue on my phone").click();
  const link = page.getByRole("textbox", { name: "Link" });
  const first = await link.inputValue();
  await page.clock.fastForward("11:00");
  await expect(part(page, "news")).toHaveText("The code has expired.");
  await button(page, "Make a new code").click();
  await expect(link).toBeVisible();
  expect(await link.inputValue()).not.toBe(first);
});
