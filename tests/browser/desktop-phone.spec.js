// The real window and a phone that share a library.

import { join } from "node:path";
import { test } from "./desktop.js";
import { ANSWERS, foldInPage, playTo, REPLAYS } from "./engine.js";
import { Link } from "./peers.js";
import { button, expect, part, readBoard } from "./support.js";

test("a paired phone plays 1,000 moves with no link, restarts, and the window gets them all", async ({
  app,
  folder,
  playwright,
  launchOptions,
}) => {
  await app.launch();
  expect(await app.evaluate(foldInPage, REPLAYS)).toEqual(ANSWERS);
  await app.evaluate(() => location.assign("#/new?size=8x8"));
  await expect.poll(async () => (await app.cells()).length).toBe(64);
  app.keys("Left", "Up", "Right");
  await app.click("[data-do=share]");
  await app.click("[data-do=phone]");
  // The dialog for sharing has the same switch, and stays until this one has loaded.
  await app.click("dialog:has([data-do=renew]) [name=network]");
  const address = () => document.querySelector("dialog[open] [name=link]").value;
  await expect.poll(() => app.evaluate(address)).toContain("#/pair/");
  const pairing = new URL(await app.evaluate(address));
  const link = await new Link({ port: pairing.port }).start();

  const startPhone = async () => {
    const browser = await playwright.chromium.launchPersistentContext(join(folder, "phone"), {
      ...launchOptions,
      viewport: { width: 390, height: 700 },
      serviceWorkers: "allow",
    });
    return [browser, browser.pages()[0]];
  };
  let [browser, phone] = await startPhone();
  try {
    await phone.goto(`${link.url}/${pairing.hash}`);
    await button(phone, "Join this library").click();
    await expect(part(phone, "saved")).toHaveText("Saved");
    await phone.evaluate(() => navigator.serviceWorker.ready);
    link.stop();
    await phone.evaluate(playTo, 1003);
    await expect(part(phone, "saved")).toHaveText("Saved on this device");
    await browser.close();

    [browser, phone] = await startPhone();
    await phone.goto(link.url);
    await expect(part(phone, "moves")).toHaveText("1,003 moves");
    await phone.evaluate(playTo, 1020);
    await link.start();
    await expect(part(phone, "saved")).toHaveText("Saved");
    const { read } = await phone.evaluate(readBoard);
    await app.expectBoard(read);
    const played = app.games().filter(({ ply }) => ply > 0);
    expect(played).toMatchObject([{ ply: 1020, cells: read, origin: "standard" }]);
  } finally {
    await browser.close();
    link.stop();
  }
});
