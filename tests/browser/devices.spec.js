// One player on several devices: the clock, a recovery key, and staying within a phone's reach.

import { readFileSync } from "node:fs";
import { button, expect, part, press, savedMoves, test } from "./support.js";

const BIG = { size: "8x8", seed: "1" };

async function pairingLink(page) {
  await button(page, "Settings").click();
  await button(page, "Continue on my phone").click();
  await page.getByLabel("Stay reachable after a restart").check();
  await expect(page.getByRole("img", { name: "QR code" })).toBeVisible();
  const link = new URL(await page.getByRole("textbox", { name: "Link" }).inputValue());
  link.hostname = "127.0.0.1";
  return link;
}

test("the phone goes on with the computer's clock, and the computer with the phone's", async ({
  page,
  server,
  play,
  wait,
  stranger: phone,
}) => {
  await play(BIG);
  await press(page, "L");
  await savedMoves(page, server, 1);
  await wait(18_000);
  await press(page, "U");
  await savedMoves(page, server, 2);
  await wait(30_000);
  await phone.addInitScript(() => {
    window.passed = 0;
    performance.now = () => window.passed;
  });
  await phone.goto((await pairingLink(page)).href);
  await button(phone, "Join this library").click();
  await expect(part(phone, "time")).toHaveText("0:48");
  await press(phone, "R");
  await savedMoves(phone, server, 3);
  await wait(7000, phone);
  await button(phone, "Settings").click();

  await expect(part(page, "time")).toHaveText("0:55");
  await button(page, "Close").click();
  await button(page, "Play here").click();
  await expect(page.locator(".notice")).toBeHidden();
  await press(page, "D");
  await savedMoves(page, server, 4);
  expect((await server.api("me/game")).time).toBe(55_000);
});

test("the clocks of a watcher and of the overlay stand while the player has a dialog open", async ({
  page,
  server,
  play,
  wait,
}) => {
  const { id } = await play(BIG);
  const others = [await page.context().newPage(), await page.context().newPage()];
  await others[0].goto(`${server.url}/#/g/${id}?watch`);
  await others[1].goto(`${server.url}/#/g/${id}/overlay?clock`);
  await press(page, "L");
  await savedMoves(page, server, 1);
  await wait(50_000);
  await button(page, "Settings").click();
  await expect.poll(async () => (await server.api(`games/${id}`)).clock).toBe(50_000);
  for (const other of others) {
    await expect(part(other, "time")).toHaveText("0:50");
    await wait(100_000, other);
  }
  await wait(100_000);
  // The page redraws for this, so a clock that had run on would show.
  await server.api(`games/${id}`, { name: "Mei" }, "PATCH");
  for (const other of others) {
    await expect(other.locator("main")).toContainText("Mei", { useInnerText: false });
    await expect(part(other, "time")).toHaveText("0:50");
  }
  await button(page, "Close").click();
  for (const other of others) {
    await expect(async () => {
      await wait(1000, other);
      expect(await part(other, "time").textContent()).not.toBe("0:50");
    }).toPass();
  }
});

test("closing the dialog ends its code, and the shared port comes back after a restart", async ({
  page,
  server,
  play,
}) => {
  await play();
  const link = await pairingLink(page);
  const status = async (path) => (await fetch(`${link.origin}/${path}`)).status;
  const pairing = `api/pairings/${link.hash.match(/pair\/(\w+)/)[1]}`;
  expect(await status(pairing)).toBe(200);
  await button(page, "Close").click();
  await expect.poll(() => status(pairing)).toBe(404);
  await server.kill();
  await server.start();
  expect((await server.api("me")).share).toMatchObject({ on: true, keep: true });
});

test("a recovery key brings my library to a new device, until I remove it", async ({
  page,
  server,
  play,
  stranger: phone,
}) => {
  await play();
  await press(page, "LU");
  await savedMoves(page, server, 2);
  await button(page, "Settings").click();
  await button(page, "Save a recovery key").click();
  const key = await page.getByRole("textbox", { name: "Recovery key" }).inputValue();
  const [file] = await Promise.all([
    page.waitForEvent("download"),
    button(page, "Save as a file").click(),
  ]);
  expect(readFileSync(await file.path(), "utf8")).toContain(key);
  await expect(part(page, "devices")).toContainText("Recovery key");

  const enter = async (text) => {
    await phone.getByRole("textbox", { name: "Recovery key" }).fill(text);
    await phone.keyboard.press("Enter");
  };
  const error = phone.getByRole("dialog", { name: "Use a recovery key" }).getByRole("alert");
  await phone.goto(server.url);
  await phone.getByRole("grid").waitFor();
  await button(phone, "Settings").click();
  await button(phone, "Use a recovery key").click();
  await enter(key.slice(1));
  await expect(error).toContainText("eight groups");
  await enter("0000".repeat(8));
  await expect(error).toContainText("opens no library here");
  await enter(` ${key.toUpperCase().replaceAll("-", " ")} `);
  await button(phone, "Join this library").click();
  await expect(part(phone, "length")).toContainText("2 moves");

  await button(phone, "Settings").click();
  const row = part(phone, "devices").getByRole("listitem").filter({ hasText: "Recovery key" });
  await row.getByRole("button").click();
  await phone.getByRole("dialog").last().getByRole("button", { name: "Remove" }).click();
  await expect(row).toBeHidden();
  await button(phone, "Use a recovery key").click();
  await enter(key);
  await expect(error).toContainText("opens no library here");
});
