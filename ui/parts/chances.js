// The four moves of a position, each with its one number, and a caption for the numbers.

import { send } from "../core/api.js";
import { sleep } from "../core/dom.js";
import { DIRS } from "../core/input.js";
import { addStyle, addWords } from "../core/load.js";
import { html, icon, runs } from "../core/markup.js";
import { joined, number, t } from "../core/words.js";

addStyle("parts/chances.css");
addWords("chances");

const ASK_AGAIN_MS = 500;

/** @typedef {{chance?: number | null, expected?: number | null, grade?: Grade, exact?: boolean}} Outlook */

/**
 * A hint, which has `moves`, or a move of an analysis or a puzzle, which has `chances`.
 * @typedef {object} Source
 * @property {Dir} best
 * @property {string} [goal]
 * @property {number | null} [tile]
 * @property {number | null} [horizon]
 * @property {boolean} [exact]
 * @property {boolean} [close] The moves hardly differ.
 * @property {boolean} [solving]
 * @property {number | null} [progress]
 * @property {Partial<Record<string, Outlook>>} [moves]
 * @property {Partial<Record<string, number>>} [chances]
 * @property {Partial<Record<string, number>>} [costs]
 * @property {Partial<Record<string, number>> | number} [expected] Points: of each move, or in a hint of the best.
 * @property {Dir} [played]
 * @property {Grade} [grade] The grade of the move that was played.
 */

/** A chance below 1 never reads as 100%, and one above 0 never as 0%. @param {number} chance */
export function percent(chance, digits = 0) {
  const [text, step] = [(100 * chance).toFixed(digits), 10 ** -digits];
  if (Number(text) === 100) return chance < 1 ? `>${(100 - step).toFixed(digits)}%` : "100%";
  if (Number(text) === 0) return chance > 0 ? `<${step.toFixed(digits)}%` : "0%";
  return `${text}%`;
}

/** A chance as a bar. @param {number} share */
export const gauge = (share) =>
  html`<svg class="gauge" aria-hidden="true"><rect width="${(100 * share).toFixed(1)}%" height="100%"/></svg>`;

/** `undefined` if the move is blocked. @param {Source} source @param {Dir} dir @returns {Outlook | undefined} */
function outlookOf({ moves, chances = {}, costs = {}, expected, played, grade }, dir) {
  if (moves) return moves[dir];
  // With neither chances nor costs, nothing tells which moves are blocked.
  const legal = Object.keys({ ...chances, ...costs });
  if (legal.length > 0 && !legal.includes(dir)) return undefined;
  return {
    chance: chances[dir],
    expected: typeof expected === "object" ? expected[dir] : undefined,
    grade: dir === played ? grade : undefined,
  };
}

/** Whether the board is solved for points, which are then each move's number. @param {Source} source */
const isByPoints = (source) => typeof outlookOf(source, source.best)?.expected === "number";

/** Whether there is a choice, and it hardly matters. @param {Source} source */
export const isClose = (source) =>
  Boolean(source.close) && DIRS.filter((dir) => outlookOf(source, dir)).length > 1;

/** The one number of a move, or "" if it has none. @param {Source} source @param {Dir} dir */
export function figureOf(source, dir) {
  const { chance, expected, exact } = outlookOf(source, dir) ?? {};
  if (isClose(source)) return "";
  if (typeof expected === "number") return number(Math.round(expected));
  if (typeof chance !== "number") return "";
  const isSolved = source.goal === "tile" && source.exact;
  // A move that leaves the held formation has only an estimate.
  return isSolved && exact === false ? `≈${percent(chance)}` : percent(chance, isSolved ? 1 : 0);
}

/** What the numbers are, or why there are none. @param {Source} source */
export function caption(source) {
  const { goal, tile, horizon, exact, solving, progress, moves = {} } = source;
  const work = solving && joined(t("chancesSolving"), progress && percent(progress));
  if (goal === "guess") return joined(t("chancesGuess"), work);
  if (isClose(source)) return joined(t("chancesClose"), work);
  if (isByPoints(source)) return joined(t("chancesPoints"), t("chancesExact"));
  if (goal !== "tile") return joined(t("chancesSurvive", horizon ?? 0), t("chancesEstimate"), work);
  const allExact = Object.values(moves).every((move) => move?.exact !== false);
  const kind = !exact ? "chancesEstimate" : allExact ? "chancesExact" : "chancesMostlyExact";
  return joined(t("chancesTile", `${tile}`), t(kind), work);
}

/**
 * @param {Source | undefined} source Without a source the moves are blank, and take the same room.
 * @param {{played?: Dir, answer?: Dir, press?: boolean}} [options] `answer` is the move given in a
 * puzzle. With `press`, each move is a button that runs the action `move`.
 */
export function chances(source, { played = source?.played, answer, press = false } = {}) {
  const row = (/** @type {Dir} */ dir) => {
    const outlook = source ? outlookOf(source, dir) : {};
    const verdict = dir === source?.best ? "best" : outlook?.grade;
    const word = outlook ? verdict && t(`grade_${verdict}`) : t("chancesBlocked");
    const inside = html`
      <span>${icon(`arrow${dir}`)}${t(dir)}</span> <b data-part="figure">${source && figureOf(source, dir)}</b> <small>${word}</small>
      ${(dir === played || dir === answer) && html`<em>${t(dir === played ? "chancesPlayed" : "chancesAnswer")}</em>`}`;
    return html`
      <li data-dir="${dir}" data-verdict="${outlook ? verdict : "blocked"}">${
        press
          ? html`<button type="button" class="quiet" ${runs(["move", dir])} aria-disabled="${String(!outlook)}">${inside}</button>`
          : html`<div>${inside}</div>`
      }</li>`;
  };
  return html`
    <div class="chances">
      <ul>${DIRS.map(row)}</ul>
      <p class="muted" data-part="chancesOf">${source && caption(source)}</p>
    </div>`;
}

/**
 * Asks the coach about any board, and again for as long as the coach is still solving that board.
 * @param {Kind & {cells: string, held?: number[]}} board
 * @param {AbortSignal} signal @param {(advice: Advice) => void} [listener] Hears each answer.
 */
export const advise = ({ cells, size, rules, held }, signal, listener) =>
  askUntilSolved("advice", { cells, size, rules, held }, signal, listener);

/** @param {string} route @param {object} body @param {AbortSignal} signal @param {(advice: Advice) => void} [listener] */
export async function askUntilSolved(route, body, signal, listener) {
  for (;;) {
    /** @type {Advice} */
    const advice = await send("POST", route, body, signal);
    signal.throwIfAborted();
    listener?.(advice);
    if (!advice.solving) return advice;
    await sleep(ASK_AGAIN_MS);
  }
}
