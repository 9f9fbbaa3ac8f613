// Times the page in Chromium: from a key to its new tile, from a drag to its board, the library,
// and visits over a slow link.

import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { chromium } from "@playwright/test";
import { Link } from "../tests/browser/peers.js";
import { ARROWS, Server } from "../tests/browser/support.js";
import { timeVisits } from "./visits.js";

const SAMPLES = 600;

/** @param {string} work @param {number[]} times */
function row(work, times) {
  const at = (/** @type {number} */ share) =>
    times.toSorted((a, b) => a - b)[Math.floor(times.length * share)].toFixed(1);
  console.log(`| ${work} | ${at(0.5)} ms | ${at(0.99)} ms |`);
}

/**
 * Runs in the page: times each `type` event until the cells change.
 * @param {string} type
 */
function record(type) {
  const time = (/** @type {string} */ selector, /** @type {MutationObserverInit} */ changes) => {
    const times = [];
    let since = 0;
    const start = (/** @type {Event} */ event) => {
      since = event.timeStamp;
    };
    addEventListener(type, start, true);
    new MutationObserver(() => {
      if (since) times.push(performance.now() - since);
      since = 0;
    }).observe(document.querySelector(selector), { subtree: true, ...changes });
    return times;
  };
  window.times = { cells: time(".cells", { childList: true }) };
}

const folder = mkdtempSync(join(tmpdir(), "tilefold-"));
const server = await new Server(folder).start();
const browser = await chromium.launch({ executablePath: process.env.CHROMIUM });
try {
  const page = await browser.newPage({ viewport: { width: 1000, height: 680 } });
  await page.addInitScript((key) => localStorage.setItem("tilefold.key", key), server.key);
  console.log("\n## page");
  await timeVisits(server);
  console.log("\n| Work | p50 | p99 |\n|---|---|---|");

  // The two links take turns, so that both meet the same machine.
  const link = await new Link(server).start();
  const keys = new Map([0, 300].map((roundTrip) => [roundTrip, []]));
  for (let seed = 1; keys.get(300).length < SAMPLES; seed++) {
    for (const [roundTrip, times] of keys) {
      link.delay = 0;
      await page.goto("about:blank");
      await page.goto(`${link.url}/#/new?seed=${seed}`);
      await page.waitForTimeout(500);
      link.delay = roundTrip / 2;
      await page.evaluate(record, "keydown");
      for (const move of "LURD".repeat(25)) await page.keyboard.press(ARROWS[move], { delay: 60 });
      times.push(...(await page.evaluate(() => window.times.cells)));
    }
  }
  link.stop();
  const mean = (/** @type {number[]} */ times) => times.reduce((a, b) => a + b) / times.length;
  for (const [roundTrip, times] of keys)
    row(`Key to new tile, at 15 keys a second and a round trip of ${roundTrip} ms`, times);

  const cdp = await page.context().newCDPSession(page);
  const heaps = [];
  for (const moves of [10_000, 100_000]) {
    await page.goto("about:blank");
    await page.goto(`${server.url}/#/g/${(await server.importLong(moves)).id}/0`);
    const box = await page.getByRole("slider").boundingBox();
    await page.evaluate(record, "input");
    await page.mouse.move(box.x + 10, box.y + 20);
    await page.mouse.down();
    for (let i = 1; i <= SAMPLES; i++) {
      await page.mouse.move(box.x + 10 + ((i * 1.37) % (box.width - 20)), box.y + 20);
      await page.waitForTimeout(25);
    }
    await page.mouse.up();
    row(
      `Drag to board, 8x8 game of ${moves.toLocaleString("en")} moves`,
      await page.evaluate(() => window.times.cells),
    );
    await cdp.send("HeapProfiler.collectGarbage");
    heaps.push(((await cdp.send("Runtime.getHeapUsage")).usedSize / 2 ** 20).toFixed(1));
  }

  await page.evaluate(record, "keydown");
  for (let i = 1; i <= SAMPLES / 3; i++) {
    await page.getByRole("spinbutton").fill(String((i * 61_803) % 100_000));
    await page.waitForTimeout(100);
    await page.keyboard.press("Enter", { delay: 60 });
  }
  row("A jump to a typed move number, in that game", await page.evaluate(() => window.times.cells));

  for (let batch = 0; batch < 100; batch++)
    await Promise.all(Array.from({ length: 100 }, () => server.api("games", { seed: "1" })));
  const opens = [];
  for (let i = 0; i < 20; i++) {
    await page.goto(`${server.url}/#/watch`);
    await page.locator(".lobby").waitFor({ state: "attached" });
    opens.push(
      await page.evaluate(
        () =>
          new Promise((resolve) => {
            const since = performance.now();
            new MutationObserver(() => resolve(performance.now() - since)).observe(
              document.querySelector("main"),
              { childList: true },
            );
            location.hash = "#/library";
          }),
      ),
    );
  }
  row("Opening a library of 10,000 games", opens);
  const ratio = (mean(keys.get(300)) / mean(keys.get(0))).toFixed(2);
  console.log(`\nOn average a key takes ${ratio} times as long at 300 ms as with no delay.`);
  console.log(`The page's heap after those drags is ${heaps.join(" MiB and ")} MiB.`);
} finally {
  await browser.close();
  await server.kill();
  rmSync(folder, { recursive: true });
}
