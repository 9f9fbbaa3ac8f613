// A board that follows a live game. Playing, watching, racing, the overlay and the lobby all use it.

import { MAX_HELD_MOVES } from "../core/engine.js";
import { Live } from "../core/live/live.js";
import { uploadOf } from "../device/exchange.js";
import { Playing } from "../device/playing.js";
import { Board } from "./board.js";

/**
 * The game at the end of its log, with the move that led there if that is known.
 * @typedef {Game & Api.Presence & ReplayFrame & {redo: number}} Now
 */

/**
 * What one message did to the game.
 * @typedef {object} Change
 * @property {ServerMessage} [message] Missing if only the connection's status changed.
 * @property {Now} before
 * @property {Frame} [step] The one move or undo that leads from `before` to now.
 * @property {boolean} rewritten Earlier moves may differ now: after an undo, or skipped frames.
 */

export class LiveBoard {
  /** Turned off while the board shows an earlier position. */
  following = true;
  /** @type {Live | Playing | undefined} */
  live;

  /** @param {HTMLElement} stage @param {Game} game @param {string} [label] For the page's main board. */
  constructor(stage, game, label) {
    this.board = new Board(stage, game.size, label);
    /** @type {Now} */
    this.now = { playing: false, watchers: 0, running: false, ...game, clock: game.time, redo: 0 };
    this.board.show(game.cells);
  }

  /** @param {import("../core/live/live.js").Role} role @param {AbortSignal} signal @param {(change: Change) => void} listener */
  connect(role, signal, listener) {
    const { id, mine, seed, race, ply } = this.now;
    const hear = (/** @type {ServerMessage=} */ message) => listener(this.#hear(message));
    this.live =
      role === "player" && seed && !race && ply <= MAX_HELD_MOVES
        ? new Playing(this.now, signal, hear)
        : Live.open(id, role, signal, hear, mine && !race ? () => uploadOf(id) : undefined);
    return this.live;
  }

  /** @param {ServerMessage} [message] @returns {Change} */
  #hear(message) {
    const before = this.now;
    /** @type {Change} */
    const change = { message, before, rewritten: false };
    if (message?.t === "presence") {
      this.now = { ...before, ...message };
    } else if (message?.t === "state") {
      change.rewritten = message.ply !== before.ply || message.cells !== before.cells;
      this.now = { ...before, ...message, ...(change.rewritten && { dir: undefined }) };
    } else if (message?.t === "frame") {
      const sign = message.undo ? -1 : 1;
      // A watcher that fell behind has skipped frames, and then draws without animating.
      if (
        message.ply === before.ply + sign &&
        message.score === before.score + sign * message.gained
      )
        change.step = message;
      change.rewritten = message.undo || !change.step;
      // An undo's step is the one that was taken back, so it did not lead to this position.
      const undone = message.undo && { dir: undefined, undos: before.undos + 1 };
      this.now = { ...before, ...message, ...undone };
    }
    if (this.following && (message?.t === "state" || message?.t === "frame"))
      this.board.show(message.cells, change.step, change.step?.undo);
    return change;
  }
}
