// A real server for each test, and ways to read the page.

import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { test as base, expect } from "@playwright/test";
import { Link, Player } from "./peers.js";

export { expect };

export const ROOT = resolve(import.meta.dirname, "../..");
const BUILT = join(
  process.env.CARGO_TARGET_DIR ?? join(ROOT, "target"),
  process.env.TILEFOLD_PROFILE ?? "debug",
);
export const program = (name) => join(process.env.TILEFOLD_BIN ?? BUILT, name);
export const tilefold = (...args) => execFileSync(program("tilefold"), args, { encoding: "utf8" });

/** A sample from outside the project, if they are beside this checkout. */
export function sample(name) {
  const path = join(ROOT, "../shared/data", name);
  return existsSync(path) ? path : undefined;
}

export const ARROWS = { L: "ArrowLeft", U: "ArrowUp", R: "ArrowRight", D: "ArrowDown" };

export class Server {
  port = 0;

  constructor(folder) {
    this.data = join(folder, "data");
  }

  async start(...flags) {
    const args = ["serve", "--listen", `127.0.0.1:${this.port}`, "--data", this.data, ...flags];
    // With that signal ignored, `limitFiles` makes writes fail and does not kill the server.
    const command = ["-c", `trap '' XFSZ; exec "$@"`, "sh", program("tilefold"), ...args];
    this.process = spawn("sh", command, {
      env: { ...process.env, TILEFOLD_TEST_DEALS: "1" },
      stdio: ["ignore", "pipe", "ignore"],
    });
    this.url = String(await once(this.process.stdout, "data"))
      .trim()
      .split(" ")
      .pop();
    this.port = new URL(this.url).port;
    this.key = readFileSync(join(this.data, "key"), "utf8").trim();
    return this;
  }

  /** Returns once every thread has stopped. On a busy machine some run on after the signal. */
  async pause() {
    this.process.kill("SIGSTOP");
    const threads = `/proc/${this.process.pid}/task`;
    await expect(() => {
      for (const id of readdirSync(threads))
        expect(readFileSync(join(threads, id, "stat"), "utf8")).toContain(") T");
    }).toPass();
  }

  resume() {
    this.process.kill("SIGCONT");
  }

  /** Makes every write to a file fail, or work again. */
  limitFiles(on) {
    execFileSync("prlimit", [`--pid=${this.process.pid}`, `--fsize=${on ? 0 : "unlimited"}:`]);
  }

  async kill(signal = "SIGKILL") {
    if (this.process.kill(signal)) await once(this.process, "exit");
  }

  async api(path, body, method = "POST") {
    const options = body && { method, body: JSON.stringify(body) };
    const response = await fetch(`${this.url}/api/${path}`, {
      ...options,
      headers: { authorization: `Bearer ${this.key}` },
    });
    expect(response.ok, path).toBe(true);
    return response.json();
  }

  /** An 8x8 game of this many moves. Two with one seed are one game. */
  importLong(moves, seed = "1") {
    return this.api("replays", {
      tilefold: 1,
      size: "8x8",
      seed,
      moves: "LURD".repeat(moves / 4),
    });
  }
}

export const test = base.extend({
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from the pattern.
  async folder({}, use) {
    const folder = mkdtempSync(join(tmpdir(), "tilefold-"));
    await use(folder);
    rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
  },

  async server({ folder }, use) {
    const server = await new Server(folder).start();
    await use(server);
    await server.kill();
  },

  /** Any script error, broken policy or request to another host fails the test. */
  async page({ page }, use) {
    const faults = [];
    // Firefox reports a websocket that failed as if it were a script's error.
    page.on("pageerror", (error) => / ws:\/\//.test(error.message) || faults.push(error.stack));
    page.on(
      "console",
      (message) => message.text().includes("Content Security") && faults.push(message.text()),
    );
    page.on(
      "request",
      (request) =>
        /^https?:\/\/(?!127\.0\.0\.1:)/.test(request.url()) && faults.push(request.url()),
    );
    await use(page);
    expect(faults).toEqual([]);
  },

  /** Opens a route with the library's key. */
  async visit({ page, server }, use) {
    await page
      .context()
      .addInitScript(
        (key) => location.port && localStorage.setItem("tilefold.key", key),
        server.key,
      );
    await use((route) => page.goto(`${server.url}/#/${route}`));
  },

  /** Makes a game, and opens it for play. */
  async play({ page, server, visit }, use) {
    await use(async (options = { seed: "42" }) => {
      const game = await server.api("games", options);
      await visit(`g/${game.id}`);
      await expectBoard(page, game.cells);
      return game;
    });
  },

  /** The way to the server over a link that can be slowed down. */
  async link({ server }, use) {
    const link = await new Link(server).start();
    await use(link);
    link.stop();
  },

  /** Stops the page's time, and gives a function that lets so many milliseconds pass. */
  async wait({ page }, use) {
    await page.context().addInitScript(() => {
      window.passed = 0;
      performance.now = () => window.passed;
    });
    await use((ms, tab = page) =>
      tab.evaluate((ms) => void Object.assign(window, { passed: passed + ms }), ms),
    );
  },

  /** A program that plays a new game of the local key, or joins one. */
  async player({ server }, use) {
    const players = [];
    await use(async (options) => {
      const game = options.id ? options : await server.api("games", options);
      players.push(await new Player(server, game).join());
      return players.at(-1);
    });
    for (const player of players) player.leave();
  },

  /** A page in another browser profile, with a key of its own. */
  async stranger({ browser }, use) {
    const context = await browser.newContext();
    await use(await context.newPage());
    await context.close();
  },
});

/** Runs in the page: the cells that the grid reads as, and those that the tiles are drawn on. */
export function readBoard() {
  const digit = (text) => (text ? Math.log2(Number(text)).toString(36) : "0");
  const cells = [...document.querySelectorAll(":not([hidden]) > * > [role=grid] [role=gridcell]")];
  const tiles = [...document.querySelectorAll(":not([hidden]) > * > [role=grid] ~ .tiles .face")];
  const drawn = cells.map((cell) => {
    const here = cell.getBoundingClientRect();
    const fits = (box) =>
      Math.abs(box.x - here.x) + Math.abs(box.y - here.y) + Math.abs(box.width - here.width) < 3;
    return (
      tiles
        .filter((tile) => fits(tile.getBoundingClientRect()))
        .map((tile) => digit(tile.textContent))
        .join("+") || "0"
    );
  });
  return {
    read: cells.map((cell) => digit(cell.textContent)).join(""),
    drawn: drawn.join(""),
    tiles: tiles.length,
  };
}

export async function expectBoard(page, cells) {
  await expect
    .poll(() => page.evaluate(readBoard))
    .toEqual({ read: cells, drawn: cells, tiles: cells.replaceAll("0", "").length });
}

/** The numbers of the tiles whose digits this round or pill-shaped thing lies on. */
export const coveredDigits = (page, selector) =>
  page.locator(selector).evaluate((cover) => {
    const box = cover.getBoundingClientRect();
    const radius = box.height / 2;
    const touched = (digits) => {
      const { left, right, top, height } = digits.getBoundingClientRect();
      // Digits fill about seven tenths of their line.
      const dy = Math.abs(top + height / 2 - box.top - radius) - height * 0.36;
      const dx = Math.max(left - (box.right - radius), box.left + radius - right, 0);
      return Math.hypot(dx, Math.max(0, dy)) < radius;
    };
    return [...document.querySelectorAll(".face span")]
      .filter(touched)
      .map((digits) => digits.textContent);
  });

export async function press(page, moves) {
  for (const move of moves) await page.keyboard.press(ARROWS[move] ?? move);
}

export const part = (page, name) => page.locator(`[data-part=${name}]`);
export const button = (page, name) => page.getByRole("button", { name, exact: true });
export const tab = (page, name) => page.getByRole("navigation").getByRole("link", { name });
export const gameId = (page) => page.url().match(/#\/g\/(\w+)/)?.[1];

/** Presses a button or link of the replay screen, after opening the drawer that holds it. */
export async function choose(page, name, press = "click") {
  const drawer = ["Share", "Clip", "Export"].includes(name) ? "out" : "more";
  const handle = page.locator(`[data-do=drawer][data-arg=${drawer}]`);
  if ((await handle.getAttribute("aria-expanded")) !== "true") await handle.click();
  const link = part(page, drawer).getByRole("link", { name, exact: true });
  await button(part(page, drawer), name).or(link)[press]();
}

/** Waits for this many moves to be saved, and returns the log. */
export async function savedMoves(page, server, count) {
  await expect(part(page, "moves")).toHaveText(new RegExp(`^${count} move`));
  await expect(part(page, "saved")).toHaveText("Saved");
  return (await server.api(`games/${gameId(page)}/replay.json`)).moves;
}

/** The link that Share gives for this choice. A challenge asks a player with no name for one. */
export async function sharedLink(page, what = "game", name = "") {
  await page.locator(".game").waitFor();
  if (await page.locator(".reviewing").count()) await choose(page, "Share");
  else await button(page, "Share").click();
  await page.getByLabel("What to share").selectOption(what);
  if (name) await page.getByLabel("Your name").fill(name);
  if (what === "challenge") await button(page, "Challenge a friend").click();
  const url = await page.getByRole("textbox", { name: "Link" }).inputValue();
  await button(page, "Close").click();
  return url;
}

/** Changes things in Settings. */
export async function inSettings(page, change) {
  await button(page, "Settings").click();
  await change(page.getByRole("dialog"));
  await button(page, "Close").click();
}
