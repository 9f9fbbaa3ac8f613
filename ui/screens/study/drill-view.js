// The markup of a drill, and drawing its state.

import { button, fill, part, reveal } from "../../core/dom.js";
import { DIRS } from "../../core/input.js";
import { draw, html, iconButton, textButton } from "../../core/markup.js";
import { recall } from "../../core/storage.js";
import { joined, t } from "../../core/words.js";
import { chances, gauge, percent } from "../../parts/chances.js";
import { tick } from "../../parts/dialog.js";
import { reasonOf, withShowMe } from "../../parts/reasons.js";
import { routeTo } from "./common.js";
import { drillRoute, goalText, setupOf } from "./goals.js";
import { SHIPPED, shippedIndex } from "./shipped.js";
import { renderSolving, solvingLine } from "./solving.js";
import { buildBench, fillSmallBoards, smallBoard } from "./stage.js";

/**
 * @typedef {{cells: string, ply: number, dir: Dir}} Made A move, with the board and the number of moves before it.
 *
 * @typedef {object} Attempt
 * @property {string} cells
 * @property {number} ply
 * @property {Api.DrillOutcome | null} [outcome]
 * @property {Made[]} [trail] Its last moves.
 * @property {Made & {advice: Advice, cost: number}} [slip] The move that lost it, or else the last that cost chance.
 * @property {boolean} [isJudged] The search for the move that lost it has ended.
 * @property {boolean} [isRetry] It goes on from a step back, and is not counted again.
 *
 * @typedef {object} DrillState
 * @property {import("./shipped.js").Drill} drill
 * @property {string} [aim] The habit that it is to train.
 * @property {Attempt} attempt
 * @property {Advice} [solving] The latest word on the endgame that is being solved.
 * @property {boolean} [stopped] I have cancelled that.
 * @property {Api.DrillHistory} [tally] My attempts so far.
 * @property {{perfect: number} | {coach: Api.DrillRate}} [rival] The rate that mine is compared with.
 */

const touches = matchMedia("(pointer: coarse)");

/** @param {DrillState} state */
export function buildDrill({ drill, aim }) {
  const index = shippedIndex(drill);
  const [name, next] = [SHIPPED[index]?.name, index < 0 ? undefined : SHIPPED[index + 1]];
  const about = name ? t(`drill_${name}About`) : aim;
  const view = buildBench(
    "swiped",
    html`
      <div class="row-of">
        <p class="verdict grow" role="status" data-part="status"></p>
        ${textButton("stepBack", "drillStepBack", "", "undo")}${textButton("again", "tryAgain", "", "again")}
      </div>
      <div class="row-of" data-part="arrows">${DIRS.map((dir) => iconButton(["move", dir], dir, dir))}</div>
      <div aria-live="polite" data-part="slip"></div>
      ${about && html`<p class="reason" data-part="about">${about}</p>`}
      <div class="card rates" data-part="rates"></div>
      ${solvingLine()}
      ${tick("warns", "warnAtOnce", recall("drillWarns"))}
      <div class="row-of">
        ${textButton("goal", "changeGoal")}
        <a class="button" data-part="onBoard">${t("onBoard")}</a>
        ${next && html`<a class="button" href="#/${drillRoute(next.drill)}">${t("nextDrill")}</a>`}
      </div>`,
  );
  fill(view.root, { title: name ? t(`drill_${name}`) : t("drill"), subtitle: goalText(drill) });
  return view;
}

/** @param {Api.DrillRate} rate */
const rateOf = ({ attempts, successes }) => (attempts ? successes / attempts : undefined);

/** @param {string} name @param {string} who @param {number | undefined} share @param {string} note */
const rate = (name, who, share, note, digits = 0) => html`
  <p data-part="${name}">
    <span>${who} <small>${note}</small></span> <b>${share === undefined ? "–" : percent(share, digits)}</b>
    ${gauge(share ?? 0)}
  </p>`;

/** @param {DrillState} state */
function rates({ tally, rival }) {
  const count = (/** @type {Api.DrillRate} */ { successes, attempts }) =>
    t("outOf", successes, attempts);
  const recent = tally?.recent ?? [];
  const mark = (/** @type {boolean} */ success) =>
    html`<i data-success="${String(success)}">${success ? "✓" : "✕"}</i>`;
  return html`
    ${rate("mine", t("myRate"), tally && rateOf(tally), tally ? count(tally) : t("notTried"))}
    ${recent.length > 1 && html`<div class="recent" role="img" aria-label="${t("recentTries", recent.filter(Boolean).length, recent.length)}">${recent.map(mark)}</div>`}
    ${
      rival && "coach" in rival
        ? rate(
            "rival",
            t("coachRate"),
            rateOf(rival.coach),
            rival.coach.attempts ? count(rival.coach) : t("tooLongToTry"),
          )
        : rate("rival", t(rival ? "perfectRate" : "workingOut"), rival?.perfect, "", 1)
    }`;
}

/** @param {Attempt} attempt */
export const hasFailed = ({ outcome }) => Boolean(outcome) && outcome !== "success";

/** @param {DrillState} state @returns {import("../../parts/reasons.js").Slip | undefined} */
export function slipOf({ drill: { size, rules }, attempt: { slip } }) {
  if (!slip) return undefined;
  const { cells, dir, advice } = slip;
  return {
    cells,
    size,
    rules,
    dir,
    best: advice.best,
    reason: reasonOf(advice.moves[dir], size, dir),
  };
}

/** @param {DrillState} state */
function slipCard(state) {
  const { drill, attempt } = state;
  const [{ slip, isJudged, trail = [] }, failed] = [attempt, hasFailed(attempt)];
  if (failed && !isJudged) return undefined;
  if (!slip)
    return failed ? html`<p class="card">${t("noneToBlame", trail.length)}</p>` : undefined;
  if (!failed && !recall("drillWarns")) return undefined;
  const { cells, ply, dir, advice } = slip;
  return html`
    <div class="card slip">
      <div>
        <p class="verdict" data-kind="bad">${t(failed ? "lostIt" : "slip", ply + 1, t(dir), t(advice.best))}</p>
        <p class="reason">${withShowMe(slipOf(state)?.reason ?? "", true)}</p>
      </div>
      ${smallBoard({ ...setupOf(drill), cells })}
      ${chances(advice, { played: dir })}
      <small>${t("drillGoal")}</small>
    </div>`;
}

/** @param {DrillState} state */
function status({ drill: { goal }, attempt: { outcome, ply, isRetry } }) {
  const uncounted = isRetry && t("retryUncounted");
  if (outcome) return joined(t(`outcome_${outcome}`, ply), outcome === "success" && uncounted);
  if (ply === 0 && !isRetry) return t(touches.matches ? "swipeToStart" : "pressToStart");
  return joined(t("moves", ply), "moves" in goal && t("toGo", goal.moves - ply), uncounted);
}

/** @param {ReturnType<typeof buildDrill>} view @param {Readonly<DrillState>} state @param {Step} [step] */
export function render({ root, stage }, state, step) {
  const { cells, outcome, ply } = state.attempt;
  const start = setupOf(state.drill);
  const held = start.held?.filter((cell) => cells[cell] === start.cells[cell]);
  stage.show({ ...start, cells, held }, { step });
  fill(root, { status: status(state) });
  const kind = !outcome ? "" : outcome === "success" ? "good" : "bad";
  part(root, "status").dataset.kind = kind;
  stage.node.dataset.kind = kind;
  draw(part(root, "rates"), rates(state));
  draw(part(root, "slip"), slipCard(state));
  fillSmallBoards(root);
  renderSolving(root, state.rival && !state.stopped ? undefined : state.solving, state.stopped);
  const { isRetry, trail } = state.attempt;
  reveal(root, {
    arrows: recall("arrows"),
    stepBack: hasFailed(state.attempt) || (isRetry && trail?.length),
  });
  button(root, "again").classList.toggle("primary", Boolean(outcome));
  button(root, "again").ariaDisabled = String(ply === 0 && !isRetry);
  const shown = outcome ? start : { ...start, cells };
  part(root, "onBoard").setAttribute("href", `#/${routeTo("board", shown)}`);
}
