// The coach's view of a replay: the analysis of the whole game, and advice on any other position.

import { inBackground } from "../actions.js";
import { chunks, get, Refused, request } from "../api.js";
import { sleep } from "../dom.js";
import { advise } from "../game/chances.js";

/** A position that is only passed on the way is not asked about. */
export const SETTLE_MS = 150;

/** An analysis, with what the screen works out from it. */
export class Findings {
  /** @param {Review} review @param {boolean} isDraft */
  constructor(review, isDraft) {
    this.review = review;
    this.isDraft = isDraft;
    const danger = review.moves.map((move) => move.danger);
    /** Unset on a board whose danger the coach cannot tell, where a flat line would call it safe. */
    this.danger = danger.some((chance) => chance > 0) ? danger : undefined;
    /** In the order of the game. */
    this.mistakes = review.moves.filter(({ grade }) => grade === "mistake" || grade === "blunder");
    this.worstFirst = [...this.mistakes].sort((a, b) => b.cost - a.cost);
  }

  /** The mistake after the one at this position, or before it, going round at the end. @param {number} at @param {boolean} backwards */
  mistakeFrom(at, backwards) {
    const { mistakes } = this;
    return backwards
      ? (mistakes.findLast(({ ply }) => ply - 1 < at) ?? mistakes.at(-1))
      : (mistakes.find(({ ply }) => ply - 1 > at) ?? mistakes.at(0));
  }
}

/** It fails if there is none for the game as it stands. @param {string} id @param {AbortSignal} signal */
export const storedAnalysis = async (id, signal) =>
  new Findings(await get(`games/${id}/analysis/stored`, signal), false);

/**
 * @param {string} id @param {AbortSignal} signal
 * @param {(progress: {done: number, total: number}, draft?: Findings) => void} onProgress
 */
export async function analyse(id, signal, onProgress) {
  const decoder = new TextDecoder();
  let text = "";
  for await (const chunk of chunks(
    await request(`games/${id}/analysis`, { method: "POST", signal }),
  )) {
    // Only the new part is searched, since one line may have megabytes.
    const lines = decoder.decode(chunk, { stream: true }).split("\n");
    lines[0] = text + lines[0];
    text = lines.pop() ?? "";
    for (const line of lines.map((line) => JSON.parse(line))) {
      if (line.moves) return new Findings(line, false);
      onProgress(
        { done: line.done, total: line.total },
        line.draft && new Findings(line.draft, true),
      );
    }
  }
  throw new Refused({ code: "unreachable" });
}

/** Advice on the one board that the player is looking at. */
export class Adviser {
  /** @type {Advice | undefined} */
  advice;
  /** @type {string | undefined} */
  #cells;
  #ask;

  /** @param {Kind} kind @param {AbortSignal} signal @param {() => void} changed */
  constructor({ rules, size }, signal, changed) {
    this.#ask = inBackground(signal, async (own) => {
      const cells = this.#cells;
      if (!cells) return;
      await sleep(SETTLE_MS);
      await advise({ cells, size, rules }, own, (advice) => {
        this.advice = advice;
        changed();
      });
    });
  }

  /** @param {string | undefined} cells Nothing, if no advice is wanted. */
  lookAt(cells) {
    if (cells === this.#cells) return;
    [this.#cells, this.advice] = [cells, undefined];
    this.#ask();
  }
}
