// Times the desktop app from its launch to a board, on a display of its own.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect } from "@playwright/test";
import { Desktop } from "../tests/browser/desktop.js";
import { program } from "../tests/browser/support.js";

const LAUNCHES = Number(process.env.BENCH_LAUNCHES ?? 9);
const POLL_MS = 20;

/** The page names its window as it shows the board. A move then proves that it was playable. @param {Desktop} app */
async function launch(app) {
  const started = performance.now();
  const child = spawn(program("tilefold-desktop"), { env: app.env, stdio: "ignore" });
  try {
    const titled = () => app.run("wmctrl", "-l").match(/^(\w+) .* · Tilefold$/m)?.[1];
    await expect.poll(titled, { intervals: [POLL_MS], timeout: 60_000 }).toBeDefined();
    const seconds = (performance.now() - started) / 1000;
    const moves = () => app.games()[0]?.ply ?? 0;
    const before = moves();
    app.run("xdotool", "windowactivate", "--sync", titled());
    app.keys("Left", "Right", "Up");
    await expect.poll(moves, { timeout: 60_000 }).toBeGreaterThan(before);
    app.run("wmctrl", "-ic", titled());
    await once(child, "exit");
    return seconds;
  } finally {
    child.kill("SIGKILL");
  }
}

const folder = mkdtempSync(join(tmpdir(), "tilefold-"));
const app = await new Desktop(folder).start();
try {
  const launches = { "With no data folder yet": [], "With a game to go on with": [] };
  for (let i = 0; i < LAUNCHES; i++) {
    // WebKit's helpers may still be writing to the last folder, so it stays until the end.
    app.env.TILEFOLD_DATA = app.data = join(folder, `data-${i}`);
    for (const times of Object.values(launches)) times.push(await launch(app));
  }
  console.log("\n## launch\n\n| Launch to a playable board | Median | Slowest |\n|---|---|---|");
  for (const [name, times] of Object.entries(launches)) {
    const sorted = times.toSorted((a, b) => a - b).map((seconds) => seconds.toFixed(2));
    console.log(`| ${name} | ${sorted[LAUNCHES >> 1]} s | ${sorted.at(-1)} s |`);
  }
} finally {
  app.stop();
  rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
}
