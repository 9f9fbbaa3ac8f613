// Times visits to the page over a slow link, each from a browser that has just been started.

import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { chromium } from "@playwright/test";
import { Link } from "../tests/browser/peers.js";

const VISITS = Number(process.env.BENCH_VISITS ?? 9);
const ROUND_TRIP_MS = 150;
const BYTES_A_SECOND = 1_600_000 / 8;

/** A browser keeps the cores busy for a moment after it has opened, which is no cost of the page. */
const STARTUP_MS = 1500;

/** Runs in the page. Presses two keys as soon as there is a board, of which one must move a tile. */
function watch() {
  window.times = new Promise((resolve) => {
    const cells = () => document.querySelector(".cells")?.textContent;
    let [board, first] = [0, ""];
    new MutationObserver(() => {
      if (board && cells() !== first) resolve([board, performance.now()]);
      if (board || !cells()) return;
      [board, first] = [performance.now(), cells()];
      for (const key of ["ArrowLeft", "ArrowRight"])
        document.activeElement.dispatchEvent(
          new KeyboardEvent("keydown", { key, code: key, bubbles: true }),
        );
    }).observe(document, { subtree: true, childList: true });
  });
}

/** @param {string} url @param {string} profile */
async function visit(url, profile) {
  const browser = await chromium.launchPersistentContext(profile, {
    executablePath: process.env.CHROMIUM,
  });
  try {
    const [page] = browser.pages();
    await page.addInitScript(watch);
    await page.waitForTimeout(STARTUP_MS);
    await page.goto(url, { waitUntil: "commit" });
    const times = await page.evaluate(() => window.times);
    await page.waitForLoadState("networkidle");
    return times;
  } finally {
    await browser.close();
  }
}

/** @param {import("../tests/browser/support.js").Server} server */
export async function timeVisits(server) {
  const link = Object.assign(new Link(server), { delay: ROUND_TRIP_MS / 2, rate: BYTES_A_SECOND });
  await link.start();
  const visits = { First: [], Second: [] };
  try {
    for (let i = 0; i < VISITS; i++) {
      const profile = mkdtempSync(join(tmpdir(), "tilefold-"));
      for (const times of Object.values(visits)) times.push(await visit(link.url, profile));
      rmSync(profile, { recursive: true });
    }
  } finally {
    link.stop();
  }
  console.log(
    "\n| Over 150 ms and 1.6 Mbit/s | A board that takes keys | Its first move is drawn |",
  );
  console.log("|---|---|---|");
  for (const [name, times] of Object.entries(visits)) {
    const median = (/** @type {number} */ i) =>
      (times.map((time) => time[i]).toSorted((a, b) => a - b)[VISITS >> 1] / 1000).toFixed(2);
    console.log(`| ${name} visit | ${median(0)} s | ${median(1)} s |`);
  }
}
