// The real desktop app on a display of its own: read through WebDriver, and driven with real X keys.

import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readFileSync } from "node:fs";
import { connect, createServer } from "node:net";
import { join } from "node:path";
import { test as base, expect, program, readBoard, tilefold } from "./support.js";

const ELEMENT = "element-6066-11e4-a52e-4f735466cecf";

/**
 * A port that Linux will give to no other socket for a minute, because a connection to it is left in
 * TIME_WAIT. A server that names the port can still listen on it.
 */
async function freePort() {
  const server = createServer((socket) => socket.end()).listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await once(connect(port, "127.0.0.1").resume(), "close");
  await once(server.close(), "close");
  return port;
}

export class Desktop {
  #children = [];

  constructor(folder) {
    this.folder = folder;
    this.data = join(folder, "data");
    this.env = {
      ...process.env,
      HOME: folder,
      TILEFOLD_DATA: this.data,
      LANG: "C.UTF-8",
      TILEFOLD_TEST_DEALS: "1",
      NO_AT_BRIDGE: "1",
      GTK_USE_PORTAL: "0",
    };
    delete this.env.WAYLAND_DISPLAY;
  }

  #spawn(command, args, env) {
    const child = spawn(command, args, {
      env: { ...this.env, ...env },
      cwd: this.folder,
      detached: true,
      stdio: ["ignore", "pipe", "ignore"],
    });
    this.#children.push(child);
    return child;
  }

  /** Starts a display, a window manager and a session bus. */
  async start() {
    const firstLine = async (child) => String(await once(child.stdout, "data")).trim();
    this.env.DISPLAY = `:${await firstLine(this.#spawn("Xvfb", ["-displayfd", "1", "-screen", "0", "1280x900x24", "-noreset"]))}`;
    this.env.DBUS_SESSION_BUS_ADDRESS = await firstLine(
      this.#spawn("dbus-daemon", ["--session", "--print-address"]),
    );
    this.#spawn("openbox", []);
    await expect(() => this.run("wmctrl", "-m")).toPass();
    return this;
  }

  stop() {
    for (const child of this.#children.reverse()) {
      if (child.exitCode === null && child.signalCode === null) process.kill(-child.pid, "SIGKILL");
    }
  }

  run(command, ...args) {
    return execFileSync(command, args, {
      env: this.env,
      cwd: this.folder,
      encoding: "utf8",
      timeout: 60_000,
      stdio: "pipe",
    }).trim();
  }

  async launch(...args) {
    const port = await freePort();
    this.#spawn("WebKitWebDriver", [`--port=${port}`], { TAURI_WEBVIEW_AUTOMATION: "true" });
    this.driver = `http://127.0.0.1:${port}`;
    await expect(() => this.ask("GET", "status")).toPass();
    const options = { "webkitgtk:browserOptions": { binary: program("tilefold-desktop"), args } };
    this.driver += `/session/${(await this.ask("POST", "session", { capabilities: { alwaysMatch: options } })).sessionId}`;
    await this.until("[data-menu] [role=grid]");
    this.window = this.run("xdotool", "search", "--sync", "--onlyvisible", "--name", "· Tilefold$");
    this.run("xdotool", "windowactivate", "--sync", this.window);
  }

  /** Closes the window as its title bar would. */
  close() {
    return this.ends(() => this.run("wmctrl", "-ic", this.window));
  }

  /** Does something, and waits for the process to end. */
  async ends(cause) {
    const pid = Number(this.run("xdotool", "getwindowpid", this.window));
    await cause(pid);
    const alive = () =>
      existsSync(`/proc/${pid}`) && !/\) Z/.test(readFileSync(`/proc/${pid}/stat`, "utf8"));
    await expect(() => expect(alive()).toBe(false)).toPass({ timeout: 30_000 });
  }

  games() {
    const lines = tilefold("list", "--json", "--data", this.data).split("\n");
    return lines.filter(Boolean).map((line) => JSON.parse(line));
  }

  /** Waits for the window in front to have this title. */
  async expectTitle(title) {
    await expect(() =>
      expect(this.run("xdotool", "getactivewindow", "getwindowname")).toBe(title),
    ).toPass({ timeout: 30_000 });
  }

  async expectText(selector, text) {
    const read = (selector) => document.querySelector(selector)?.textContent ?? "";
    await expect.poll(() => this.evaluate(read, selector)).toContain(text);
  }

  /** Picks an item of the menu bar with the keyboard. Both count from 0, and skip what is greyed out. */
  menu(submenu, item) {
    this.keys(
      "--delay",
      "120",
      "F10",
      ...Array(submenu).fill("Right"),
      ...Array(item + 1).fill("Down"),
      "Return",
    );
  }

  async dismiss() {
    await this.click("dialog [data-do=close]");
    await expect.poll(() => this.evaluate(() => document.querySelector("dialog"))).toBeNull();
  }

  /** The arguments that move xdotool's pointer to a point of the page, which is below the menu bar. */
  async pointAt(x, y) {
    const height = this.run("xdotool", "getwindowgeometry", this.window).match(/\d+$/)[0];
    const bar = height - (await this.evaluate(() => innerHeight));
    return ["mousemove", "--window", this.window, x.toFixed(), (y + bar).toFixed()];
  }

  /** Opens a small window from which this file can be dragged, as from a file manager. */
  async dragSource(file) {
    const source = join(this.folder, "drag");
    const flags = this.run("pkg-config", "--cflags", "--libs", "gtk+-3.0").split(" ");
    this.run("cc", join(import.meta.dirname, "drag.c"), "-o", source, ...flags);
    this.#spawn(source, [`file://${file}`]);
    return this.run("xdotool", "search", "--sync", "--onlyvisible", "--name", "^Drag me$");
  }

  async ask(method, path, body) {
    const response = await fetch(`${this.driver}/${path}`, {
      method,
      body: body && JSON.stringify(body),
    });
    const { value } = await response.json();
    if (!response.ok) throw new Error(`${path}: ${value.error} ${value.message}`);
    return value;
  }

  evaluate(run, ...args) {
    return this.ask("POST", "execute/sync", { script: `return (${run})(...arguments)`, args });
  }

  async until(selector) {
    let element;
    await expect(async () => {
      element = (await this.ask("POST", "element", { using: "css selector", value: selector }))[
        ELEMENT
      ];
    }).toPass({ timeout: 40_000 });
    return element;
  }

  /** Waits as Playwright does: the driver refuses an element that is still hidden, or was just replaced. */
  async click(selector) {
    // WebKit's driver scrolls the page to an element, but not a panel within the page.
    const reveal = (node) => node.scrollIntoView({ block: "nearest" });
    await expect(async () => {
      const element = await this.until(selector);
      await this.evaluate(reveal, { [ELEMENT]: element });
      await this.ask("POST", `element/${element}/click`, {});
    }).toPass({ timeout: 45_000 });
  }

  keys(...keys) {
    this.run("xdotool", "key", ...keys);
  }

  async cells() {
    return (await this.evaluate(readBoard)).read;
  }

  async expectBoard(cells) {
    await expect.poll(() => this.evaluate(readBoard)).toMatchObject({ read: cells, drawn: cells });
  }

  /** Answers the system's file dialog, once it has come up. */
  async chooseFile(title, path) {
    await this.expectTitle(title);
    this.keys("ctrl+l", "ctrl+a");
    this.run("xdotool", "type", path);
    await expect(() => {
      if (this.run("xdotool", "getactivewindow") !== this.window) this.keys("Return");
      expect(this.run("xdotool", "getactivewindow")).toBe(this.window);
    }).toPass({ timeout: 30_000, intervals: [500] });
  }

  async openExport() {
    const isClosed = await this.evaluate(() => document.querySelector("[data-part=out]")?.hidden);
    if (isClosed !== false) await this.click("[data-do=drawer][data-arg=out]");
    await this.click("[data-do=export]");
  }

  async export(path) {
    await this.openExport();
    await this.click(`[value=${path.split(".").pop()}]`);
    await this.click("dialog [type=submit]");
    await this.chooseFile("Export the game", path);
    await expect.poll(() => existsSync(path)).toBe(true);
  }
}

export const test = base.extend({
  async app({ folder }, use) {
    const app = await new Desktop(folder).start();
    await use(app);
    app.stop();
  },
});
