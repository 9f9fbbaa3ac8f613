// The frames of a log, fetched around where they are needed. Memory does not grow with the game.

import { get } from "../core/api.js";

const KEPT = 2048;

/** The most frames in one reply, and the steps of a storyboard. */
const PAGE = 1024;
const STORYBOARD_STEPS = 512;

/** How many frames to fetch behind and ahead: none for a jump, which must be quick. */
const AROUND = { jumping: [0, 0], stepping: [16, 16], playing: [0, 511] };

export class Frames {
  /** @type {Map<number, ReplayFrame>} Oldest first. */
  #kept = new Map();
  /** @type {ReplayFrame[]} Evenly spaced, from the start to what was then the end. */
  #storyboard = [];
  /** The stretch that was fetched last for a drag. */
  #prepared = "";
  #id;
  #signal;

  /** @param {string} id @param {AbortSignal} signal */
  constructor(id, signal) {
    this.#id = id;
    this.#signal = signal;
  }

  /** After an undo, a ply may mean another board. Replies still on their way fill the old map, and are lost with it. */
  forget() {
    this.#kept = new Map();
    this.#storyboard = [];
    this.#prepared = "";
  }

  /**
   * Gets ready for a drag over a stretch of a game. Unprepared, a drag still works, by asking for each frame.
   * @param {number[]} stretch @param {number} length
   */
  async prepare([from, to], length) {
    const [kept, wanted, isWhole] = [this.#kept, `${from} ${to}`, to - from === length];
    if (this.#prepared === wanted) return;
    this.#prepared = wanted;
    try {
      if (to - from < PAGE && length > STORYBOARD_STEPS) {
        this.#storyboard = [];
        await this.#fetch(from, to - from + 1);
      } else if (isWhole) {
        const storyboard = await get(`games/${this.#id}/storyboard`, this.#signal);
        if (kept === this.#kept) this.#storyboard = storyboard;
      }
    } catch {
      this.#prepared = "";
    }
  }

  /** The frame, if it needs no request. @param {number} ply */
  known = (ply) => this.#kept.get(ply);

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
    const frames = await this.#fetch(from, ply - from + 1 + ahead);
    // The log may have become shorter meanwhile.
    return frames[Math.min(ply - from, frames.length - 1)];
  }

  /** @param {number} from @param {number} count */
  async #fetch(from, count) {
    const kept = this.#kept;
    /** @type {ReplayFrame[]} */
    const frames = await get(`games/${this.#id}/frames?from=${from}&count=${count}`, this.#signal);
    for (const frame of frames) {
      kept.delete(frame.ply);
      kept.set(frame.ply, frame);
    }
    for (const old of kept.keys()) {
      if (kept.size <= KEPT) break;
      kept.delete(old);
    }
    return frames;
  }
}
