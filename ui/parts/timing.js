// The player's own clock: when it runs, how much time each move carries, and keeping it between visits and devices.

import { askServer, isAway } from "../core/api.js";
import { desktop } from "../core/desktop.js";
import { draftOf, keepDraft } from "../core/drafts.js";
import { recall, remember } from "../core/storage.js";
import { Clock } from "./clock.js";

/** The time since the last move is kept here too, for when there is no server, for this many games. */
const KEPT = 16;

/** The server takes a page for gone whose clock runs, and which neither moves nor reports for 8 s. */
const REPORT_EVERY_MS = 5000;

/** @returns {[id: string, total: number, idle: number][]} Newest first. */
const keptClocks = () => JSON.parse(recall("clocks") || "[]");

/** @param {string} id */
export const wasPlayedLast = (id) => keptClocks()[0]?.[0] === id;

/** In the app, losing the focus is the only sign that a system dialog or menu is open. */
export const isInView = () =>
  !document.hidden && !document.querySelector("dialog[open]") && (!desktop || document.hasFocus());

export class Timing {
  #id;
  #clock;
  /** Whether a move has been made. Until then, the clock only runs while the first is on its way. */
  #started;
  /** In a new tab or window, the clock waits for a move, since the player may only be looking. */
  #isWaiting;
  /** What the server was told last, by a report or a move. */
  #told = { time: 0, running: false };
  #signal;

  /** @param {Game} game @param {AbortSignal} signal The clock stops for good with it. */
  constructor(game, signal) {
    const [, total = -1, idle = 0] = keptClocks().find(([id]) => id === game.id) ?? [];
    this.#id = game.id;
    this.#signal = signal;
    this.#isWaiting = draftOf("lastMoved") !== game.id;
    this.#clock = total >= game.time ? new Clock(total, idle) : new Clock(game.clock ?? game.time);
    this.#started = game.ply > 0 || game.undos > 0;
  }

  read() {
    return this.#started ? this.#clock.read() : 0;
  }

  /** @param {Now} now @param {boolean} canPlay @param {Command[]} unanswered */
  update(now, canPlay, unanswered) {
    this.#started ||= now.ply > 0;
    const isPlaying = canPlay && !this.#isWaiting && !this.#signal.aborted;
    this.#clock.run(isPlaying && (this.#started || unanswered.length > 0));
    if (!this.#started && unanswered.length === 0) this.#clock = new Clock(0);
    // The game may have gone on somewhere else. While the clock runs, the server only estimates it.
    this.#clock.total = Math.max(this.#clock.total, now.time, (!now.running && now.clock) || 0);
    if (this.#started) this.#report();
  }

  /** Tells the server, and so the watchers and my other devices, when the clock starts or stops. */
  #report() {
    const [time, running] = [Math.floor(this.#clock.read()), this.#clock.isRunning];
    const isDue = running && time >= this.#told.time + REPORT_EVERY_MS;
    if (running === this.#told.running && !isDue) return;
    if (isAway) return;
    this.#told = { time, running };
    const body = JSON.stringify(this.#told);
    // A report that is lost is made good by the next, or by the next move.
    askServer(`games/${this.#id}/clock`, { method: "PUT", body, keepalive: true }).catch(() => {});
  }

  /**
   * The `ms` of a move made now: all the time that the log does not have and is not being sent. So
   * the time of a blocked key or an undone move goes to the next move, and none is counted twice.
   * @param {Now} now @param {Command[]} unanswered
   */
  owed(now, unanswered) {
    // A redo brings back its move's own time, which is not known until it is answered.
    if (unanswered.some(({ t }) => t === "redo")) return 0;
    const sent = unanswered.reduce((sum, command) => sum + ("ms" in command ? command.ms : 0), 0);
    return Math.max(0, Math.floor(this.#clock.read() - now.time - sent));
  }

  moved() {
    if (this.#isWaiting) keepDraft("lastMoved", this.#id);
    this.#isWaiting = false;
    this.#clock.moved();
    this.#told.time = this.#clock.total;
  }

  keep() {
    if (!this.#started) return;
    const others = keptClocks().filter(([id]) => id !== this.#id);
    this.#clock.settle();
    const mine = [this.#id, this.#clock.total, this.#clock.idle];
    remember("clocks", JSON.stringify([mine, ...others].slice(0, KEPT)), { quietly: true });
  }
}
