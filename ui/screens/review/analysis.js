// The coach's view of a replay: the analysis of the whole game, and advice on any other position.

import { inBackground } from "../../core/actions.js";
import { get } from "../../core/api.js";
import { sleep } from "../../core/dom.js";
import { draftOf, keepDraft } from "../../core/drafts.js";
import { analysisOf } from "../../parts/analysis.js";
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
 * @param {Game} game @param {number} from The stretch around this ply is graded first. @param {AbortSignal} signal
 * @param {(progress: NonNullable<ReviewState["progress"]>, draft?: Findings) => void} onProgress
 */
export async function analyse(game, from, signal, onProgress) {
  const { id, ply, cells } = game;
  const graded = new Map();
  const review = await analysisOf(id, from, signal, ({ done, total, draft, moves = [] }) => {
    if (draft) keepDraft(draftName(game), { ply, cells, review: draft });
    for (const move of moves) graded.set(move.ply, move);
    onProgress({ done, total, graded }, draft && new Findings(draft, true));
  });
  keepDraft(draftName(game), undefined);
  return new Findings(review, false);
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
