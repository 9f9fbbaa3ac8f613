// Sending a race's moves. They cannot be undone, so none may pile up behind a connection that has died.

import { Live } from "../../core/live/live.js";

/** A move that has had no answer for this long is taken as a lost connection. */
const STALL_MS = 800;

export class Moves {
  /** Moves pressed while an earlier one had no answer. They go out with that answer. @type {Dir[]} */
  #held = [];
  /** When a move was last sent or answered. */
  #heardAt = performance.now();
  #liveBoard;

  /** @param {import("../../parts/live-board.js").LiveBoard} liveBoard */
  constructor(liveBoard) {
    this.#liveBoard = liveBoard;
  }

  get #isWaiting() {
    return Boolean(this.#liveBoard.live?.unanswered.length);
  }

  get isStalled() {
    return this.#isWaiting && performance.now() - this.#heardAt > STALL_MS;
  }

  /** @param {Dir} dir */
  press(dir) {
    if (this.isStalled) return;
    if (this.#isWaiting) this.#held.push(dir);
    else this.#send(dir);
  }

  /** Call it for each message of the game, and each change of its connection. @param {ServerMessage} [message] */
  hear(message) {
    const isLate = performance.now() - this.#heardAt > STALL_MS;
    if (isLate || this.#liveBoard.live?.status === "offline") this.#held = [];
    if (message?.t === "frame" || message?.t === "blocked") this.#heardAt = performance.now();
    if (!this.#isWaiting) for (const dir of this.#held.splice(0)) this.#send(dir);
  }

  /** @param {Dir} dir */
  #send(dir) {
    const { live, board } = this.#liveBoard;
    const paths = live instanceof Live && live.paths?.[dir];
    this.#heardAt = performance.now();
    // The server times a race's moves itself.
    if (live?.send({ t: "move", dir, ms: 0 }) && paths) board.lead(paths);
  }
}
