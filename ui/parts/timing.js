// The player's own clock: when it runs, how much time each move carries, and keeping it between visits.

import { desktop } from "../core/desktop.js";
import { draftOf, keepDraft } from "../core/drafts.js";
import { recall, remember } from "../core/storage.js";
import { Clock } from "./clock.js";

/** The server only knows the time up to the last move. The rest is kept here, for this many games. */
const KEPT = 16;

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

  /** @param {Game} game */
  constructor(game) {
    const [, total = 0, idle = 0] = keptClocks().find(([id]) => id === game.id) ?? [];
    this.#id = game.id;
    this.#isWaiting = draftOf("lastMoved") !== game.id;
    this.#clock = total >= game.time ? new Clock(total, idle) : new Clock(game.time);
    this.#started = game.ply > 0 || game.undos > 0;
  }

  read() {
    return this.#started ? this.#clock.read() : 0;
  }

  /** @param {Now} now @param {boolean} canPlay @param {Command[]} unanswered */
  update(now, canPlay, unanswered) {
    this.#started ||= now.ply > 0;
    this.#clock.run(canPlay && !this.#isWaiting && (this.#started || unanswered.length > 0));
    if (!this.#started && unanswered.length === 0) this.#clock = new Clock(0);
    // The game may have gone on somewhere else.
    this.#clock.total = Math.max(this.#clock.total, now.time);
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
  }

  keep() {
    if (!this.#started) return;
    const others = keptClocks().filter(([id]) => id !== this.#id);
    this.#clock.settle();
    const mine = [this.#id, this.#clock.total, this.#clock.idle];
    remember("clocks", JSON.stringify([mine, ...others].slice(0, KEPT)), { quietly: true });
  }
}
