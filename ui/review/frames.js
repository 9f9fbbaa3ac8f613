// The frames of a log, fetched around where they are needed. Memory does not grow with the game.

import { get } from "../api.js";

const KEPT = 2048;

/** How many frames to fetch behind and ahead: none for a jump, which must be quick. */
const AROUND = { jumping: [0, 0], stepping: [16, 16], playing: [0, 511] };

export class Frames {
  /** @type {Map<number, ReplayFrame>} Oldest first. */
  #kept = new Map();
  /** @type {ReplayFrame[]} Evenly spaced, from the start to what was then the end. */
  #storyboard = [];
  #id;
  #signal;

  /** @param {string} id @param {AbortSignal} signal */
  constructor(id, signal) {
    this.#id = id;
    this.#signal = signal;
  }

  /** After an undo, a ply may mean another board. Replies on their way go to the old map. */
  forget() {
    this.#kept = new Map();
    this.#storyboard = [];
  }

  /** Gets ready for a drag over this many moves. @param {number} length */
  async prepare(length) {
    if (this.#storyboard.at(-1)?.ply === length) return;
    const kept = this.#kept;
    // Without a storyboard a drag still works, by asking for each frame.
    const storyboard = await get(`games/${this.#id}/storyboard`, this.#signal).catch(() => []);
    if (kept === this.#kept) this.#storyboard = storyboard;
  }

  /** The nearest ply that needs no request, or `ply` if none is ready. @param {number} ply */
  snap(ply) {
    const [steps, end] = [this.#storyboard.length - 1, this.#storyboard.at(-1)?.ply];
    if (!end || ply > end) return ply;
    const frame = this.#storyboard[Math.round((ply / end) * steps)];
    this.#kept.set(frame.ply, frame);
    return frame.ply;
  }

  /** @param {number} ply @param {boolean} playing */
  async at(ply, playing) {
    const kept = this.#kept;
    const known = kept.get(ply);
    if (known) return known;
    const near = kept.has(ply - 1) || kept.has(ply + 1);
    const [behind, ahead] = AROUND[playing ? "playing" : near ? "stepping" : "jumping"];
    const from = Math.max(0, ply - behind);
    /** @type {ReplayFrame[]} */
    const frames = await get(
      `games/${this.#id}/frames?from=${from}&count=${ply - from + 1 + ahead}`,
      this.#signal,
    );
    for (const frame of frames) kept.set(frame.ply, frame);
    for (const old of kept.keys()) {
      if (kept.size <= KEPT) break;
      kept.delete(old);
    }
    // The log may have become shorter meanwhile.
    return frames[Math.min(ply - from, frames.length - 1)];
  }
}
