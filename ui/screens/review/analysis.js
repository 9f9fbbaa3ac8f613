// The coach's view of a replay: the analysis of the whole game, and advice on any other position.

import { inBackground } from "../../core/actions.js";
import { chunks, get, Refused, request } from "../../core/api.js";
import { sleep } from "../../core/dom.js";
import { draftOf, keepDraft } from "../../core/drafts.js";
import { advise } from "../../parts/chances.js";

/** The coach is asked about a position only once the board has rested on it this long. */
export const SETTLE_MS = 150;

/** An analysis, with what the screen works out from it. */
export class Findings {
  /** @param {Analysis} review @param {boolean} isDraft */
  constructor(review, isDraft) {
    this.review = review;
    this.isDraft = isDraft;
    const danger = review.moves.map((move) => move.danger);
    /** Unset on a board whose danger the coach cannot tell, since a flat line would look safe. */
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

/** @param {Game} game */
const draftName = ({ id }) => `analysis ${id}`;

/** The draft of an analysis that was broken off in this tab, if the game has not changed since. @param {Game} game */
export function draftAnalysis(game) {
  const kept = /** @type {{ply: number, cells: string, review: Analysis} | undefined} */ (
    draftOf(draftName(game))
  );
  const holds = kept?.ply === game.ply && kept.cells === game.cells && game.rights.analyse;
  return holds ? new Findings(kept.review, true) : undefined;
}

/** Fails if the server has no analysis of the game as it stands. @param {string} id @param {AbortSignal} signal */
export const storedAnalysis = async (id, signal) =>
  new Findings(await get(`games/${id}/analysis/stored`, signal), false);

/**
 * @param {Game} game @param {AbortSignal} signal
 * @param {(progress: {done: number, total: number}, draft?: Findings) => void} onProgress
 */
export async function analyse(game, signal, onProgress) {
  const { id, ply, cells } = game;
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
      if (line.draft) keepDraft(draftName(game), { ply, cells, review: line.draft });
      const isWhole = !("done" in line) && line.moves;
      if (isWhole) keepDraft(draftName(game), undefined);
      if (isWhole) return new Findings(line, false);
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
