// A game's clock. It never goes back: an undo takes back a move, but not the time spent on it.

/** The clock stops this long after the last move, so a game left open does not count the night. */
const LONGEST_PAUSE_MS = 120_000;

export class Clock {
  /** @type {number | undefined} Up to when `total` and `idle` count, while the clock runs. */
  #since;
  /** For a watcher: whether the player's clock runs. */
  #playersRuns = false;

  /** @param {number} total Milliseconds played. @param {number} [idle] Milliseconds since the last move. */
  constructor(total, idle = 0) {
    this.total = total;
    this.idle = idle;
  }

  /** The time that `total` and `idle` do not have yet. @param {number} now */
  #passed(now) {
    return Math.min(now - (this.#since ?? now), LONGEST_PAUSE_MS - this.idle);
  }

  read() {
    return this.total + this.#passed(performance.now());
  }

  get isRunning() {
    return (
      this.#since !== undefined && performance.now() - this.#since + this.idle < LONGEST_PAUSE_MS
    );
  }

  /** Brings `total` and `idle` up to now. */
  settle() {
    const now = performance.now();
    const passed = this.#passed(now);
    this.total += passed;
    this.idle += passed;
    if (this.#since !== undefined) this.#since = now;
  }

  /** @param {boolean} on */
  run(on) {
    this.settle();
    this.#since = on ? (this.#since ?? performance.now()) : undefined;
  }

  /** Notes a move, an undo or a redo. */
  moved() {
    this.settle();
    this.idle = 0;
  }

  /** A watcher's clock runs and stands with the player's, and each move sets it right. @param {Change} change @param {Now} now @param {boolean} online */
  follow({ message, before, rewritten }, now, online) {
    this.settle();
    if (message?.t === "frame") {
      const isRedo = message.redo === before.redo - 1;
      this.total = message.undo || isRedo ? Math.max(this.total, now.time) : now.time;
      this.moved();
      this.#playersRuns = true;
    } else if (message?.t === "state" || message?.t === "presence") {
      // The reading of a running clock is a little old when it arrives.
      const least = now.running && !rewritten ? this.total : now.time;
      this.total = Math.max(now.clock, least);
      this.#playersRuns = now.running;
    }
    this.run(online && this.#playersRuns && !now.over);
  }
}
