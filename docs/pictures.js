// Takes the manual's pictures from a real server and browser. `scripts/pictures` runs it.

import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { chromium } from "@playwright/test";
import { Link, Player } from "../tests/browser/peers.js";
import { expect, part, press, Server, tilefold } from "../tests/browser/support.js";

const IMAGES = join(import.meta.dirname, "images");
const WINDOW = { width: 960, height: 640 };
const PHONE = { width: 360, height: 700 };
const NAMES = { en: "Ada", zh: "小梅" };

const folder = mkdtempSync(join(tmpdir(), "tilefold-"));
const coached = join(folder, "coached.json");
const data = ["--data", join(folder, "bot")];
tilefold(...data, "bot", "--seed", "7", "--depth", "1", "--moves", "480", "--out", coached);
tilefold("convert", coached, join(IMAGES, "game.gif"), "--from", "400", "--to", "480", "--force");
const { moves } = JSON.parse(readFileSync(coached, "utf8"));

/** The coach's game, as if a person had played it. @param {Server} server @param {string} branch @param {number} ms */
async function playedGame(server, branch, ms) {
  const log = { seed: "7", moves, ms: Array.from(moves, () => ms) };
  const copy = { branch, log, is_new: true, origin: "standard", played_at: new Date() };
  return (await server.api(`games/${"0".repeat(20)}/copy`, copy, "PUT")).game;
}

/** @param {import("@playwright/test").Browser} browser @param {Server} server @param {"en" | "zh"} language */
async function takePictures(browser, server, language) {
  const open = async (/** @type {object} */ options) => {
    const settings = { locale: language, reducedMotion: "reduce", serviceWorkers: "block" };
    const page = await browser.newPage({ ...settings, ...options });
    await page.addInitScript((key) => {
      localStorage.setItem("tilefold.key", key);
      localStorage.setItem("tilefold.experienced", "on");
    }, server.key);
    return page;
  };
  const take = async (/** @type {import("@playwright/test").Page} */ page, name = "") => {
    await page.evaluate(() => document.fonts.ready);
    await page.screenshot({ path: join(IMAGES, `${name}.${language}.png`) });
  };
  const lost = await playedGame(server, "earlier", 640);
  const careless = await new Player(server, lost).join();
  await careless.play("LURD".repeat(100), 500);
  careless.leave();
  const { id } = await playedGame(server, "now", 610);

  const page = await open({ viewport: WINDOW });
  await page.goto(`${server.url}/#/g/${id}`);
  await page.locator("[data-pace]").first().waitFor();
  await take(page, "play");

  await page.goto(`${server.url}/#/g/${lost.id}/0`);
  await page.locator("[data-do=analyse]").click();
  await part(page, "accuracy").waitFor({ timeout: 120_000 });
  await page.locator(".mistake-row").first().click();
  await page.locator(".show-me").first().waitFor();
  await take(page, "replay");

  const race = await server.api("races", { live: true, goal: { tile: 512 } });
  await server.api(`races/${race.id}/entries`, { name: NAMES[language] });
  for (const strength of ["medium", "hard"])
    await server.api(`races/${race.id}/bots`, { strength });
  await page.goto(`${server.url}/#/r/${race.id}`);
  await server.api(`races/${race.id}/start`, {});
  await page.waitForTimeout(4000);
  for (const move of "LDRD".repeat(12)) {
    await press(page, move);
    await page.waitForTimeout(250);
  }
  await take(page, "race");

  const link = await new Link(server).start();
  const phone = await open({
    viewport: PHONE,
    deviceScaleFactor: 1.5,
    isMobile: true,
    hasTouch: true,
  });
  await phone.goto(`${link.url}/#/g/${id}`);
  await phone.locator("[data-pace]").first().waitFor();
  await phone.waitForLoadState("networkidle");
  link.stop();
  await press(phone, "RU");
  await expect(part(phone, "saved")).toHaveAttribute("data-state", "savedHere");
  await take(phone, "phone");
}

const browser = await chromium.launch({ executablePath: process.env.CHROMIUM });
try {
  for (const language of /** @type {const} */ (["en", "zh"])) {
    const server = await new Server(join(folder, language)).start();
    await takePictures(browser, server, language).finally(() => server.kill());
  }
} finally {
  await browser.close();
  rmSync(folder, { recursive: true });
}
