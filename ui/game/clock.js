// A game's clock. It never goes back: an undo takes back a move, but not the time spent on it.

/** The clock stops this long after the last move, so a game left open does not count the night. */
const LONGEST_PAUSE_MS = 120_000;

export class Clock {
  /** @type {number | undefined} When it was last read, while it runs. */
  #since;

  /** @param {number} total Milliseconds played. @param {number} [idle] Those of them since the last move. */
  constructor(total, idle = 0) {
    this.total = total;
    this.idle = idle;
  }

  read() {
    if (this.#since !== undefined) {
      const now = performance.now();
      const passed = Math.min(now - this.#since, LONGEST_PAUSE_MS - this.idle);
      this.total += passed;
      this.idle += passed;
      this.#since = now;
    }
    return this.total;
  }

  /** @param {boolean} on */
  run(on) {
    this.read();
    this.#since = on ? (this.#since ?? performance.now()) : undefined;
  }

  /** Notes a move, an undo or a redo. */
  moved() {
    this.read();
    this.idle = 0;
  }

  /** A watcher's clock runs by itself between moves, and each move sets it right. @param {Change} change @param {Now} now @param {boolean} online */
  follow({ message, rewritten }, now, online) {
    if (message?.t === "frame") this.moved();
    if (message?.t === "frame" ? !message.undo : rewritten) this.total = now.time;
    if (message?.t === "state") this.total = Math.max(this.read(), now.time + message.thinking);
    this.run(online && now.playing && now.ply > 0 && !now.over);
  }
}
