// A drill: one position and one goal, tried again and again with new tiles.

import { inBackground, retrying } from "../../core/actions.js";
import { get, isTemporary, send } from "../../core/api.js";
import { field } from "../../core/dom.js";
import { draftOf, keepDraft } from "../../core/drafts.js";
import { goBack, rename } from "../../core/router.js";
import { Screen } from "../../core/screen.js";
import { onSetting, randomHex, recall, remember } from "../../core/storage.js";
import { say } from "../../core/words.js";
import { advise, askUntilSolved } from "../../parts/chances.js";
import { showMe } from "../../parts/reasons.js";
import { addressed, inOrder } from "./common.js";
import { buildDrill, hasFailed, render, slipOf } from "./drill-view.js";
import { chooseGoal, drillRoute, goalOf, setupOf } from "./goals.js";
import { isSameDrill } from "./shipped.js";

/** @typedef {import("./drill-view.js").DrillState} DrillState */
/** @typedef {import("./drill-view.js").Attempt} Attempt */
/** @typedef {import("./drill-view.js").Made} Made */

/** After a failure, so many of the last moves are searched for the one that lost it. */
const MOVES_TO_BLAME = 12;

/** A move that costs less chance than this is not blamed, and passes without a warning. */
const SLIGHT = 0.02;

/** A move that costs more than this is blamed without a look at earlier ones. */
const DECISIVE = 0.5;

/** @type {Keys} */
const KEYS = { Move: "move", KeyN: "again", KeyU: "stepBack", Undo: "stepBack" };
const ENDED_KEYS = { ...KEYS, Enter: "again", Space: "again" };

/** A result is sent even if the screen is left meanwhile. */
const forever = new AbortController().signal;
const inResultOrder = inOrder(forever);

/** @param {Visit} visit */
export async function open(visit) {
  const { signal } = visit;
  const [setup] = await addressed(visit);
  const { cells, size, rules } = setup;
  const drill = { cells, size, rules, goal: await goalOf(setup, visit) };
  /** @type {[Api.DrillList, unknown]} */
  const [{ drills }] = await Promise.all([
    get("drills", signal),
    // A trial move, whose result is dropped, checks that the drill can be played.
    send("POST", "drills/moves", { drill, cells, ply: 0, dir: "L" }, signal),
  ]);
  signal.throwIfAborted();
  const habit = visit.query.get("habit") ?? "";
  const aim = say(`habit_${habit}`, {});
  rename(aim ? `${drillRoute(drill)}&habit=${habit}` : drillRoute(drill));
  const tally = drills.find((one) => isSameDrill(one.drill, drill));
  const left = /** @type {Attempt | undefined} */ (draftOf(drillRoute(drill)));
  new DrillScreen(visit, { drill, aim, tally, attempt: left ?? { cells, ply: 0 } });
}

/** @extends {Screen<ReturnType<typeof buildDrill>, DrillState>} */
class DrillScreen extends Screen {
  /** @param {Visit} visit @param {DrillState} state */
  constructor(visit, state) {
    super(visit, buildDrill(state), state, render);
    const { signal } = this;
    const { root, stage } = this.view;
    this.inOrder = inOrder(signal, stage.node);
    this.inVerdictOrder = inOrder(signal);
    this.seekRival = inBackground(signal, (own) => this.findRival(own));
    this.seekBlame = inBackground(signal, (own) => this.findBlame(own));
    this.show(
      { tab: "study", keys: () => (state.attempt.outcome ? ENDED_KEYS : KEYS), swipes: stage.node },
      {
        move: (_, /** @type {Dir} */ dir) => this.inOrder(() => this.move(dir)),
        again: () => this.inOrder(() => this.again()),
        stepBack: () => this.inOrder(() => this.stepBack()),
        showMe: (signal) => showMe(slipOf(state), signal),
        stopSolving: () => this.keepSolving(false),
        solve: () => this.keepSolving(true),
        back: () => goBack("study"),
        goal: () => chooseGoal(state.drill),
      },
    );
    stage.focus();
    const warns = field(root, "warns");
    warns.onchange = () => {
      remember("drillWarns", warns.checked ? "on" : "");
      // The keys would go to the checkbox.
      stage.focus();
    };
    onSetting(() => this.update(), signal);
    this.seekRival();
  }

  /** An attempt that is under way is kept, for a player who leaves and comes back. */
  react() {
    const { drill, attempt } = this.state;
    keepDraft(
      drillRoute(drill),
      (attempt.ply > 0 || attempt.isRetry) && !attempt.outcome ? attempt : undefined,
    );
  }

  /** Perfect play where the goal is an endgame that can be solved, and otherwise the coach. @param {AbortSignal} signal */
  async findRival(signal) {
    const { state } = this;
    const start = setupOf(state.drill);
    const unlessUnsolvable = (/** @type {unknown} */ error) =>
      isTemporary(error) || signal.aborted ? Promise.reject(error) : undefined;
    const advice =
      start.held &&
      !state.stopped &&
      (await advise(start, signal, (solving) => this.update({ solving })).catch(unlessUnsolvable));
    state.rival = advice
      ? { perfect: advice.moves[advice.best]?.chance ?? 0 }
      : { coach: await send("POST", "drills/coach", state.drill, signal) };
    this.update();
  }

  /** @param {boolean} on */
  keepSolving(on) {
    this.update({ stopped: !on, rival: undefined });
    this.seekRival();
    this.view.stage.focus();
  }

  /** @param {Dir} dir */
  async move(dir) {
    const { drill, attempt } = this.state;
    const { cells, ply, trail = [] } = attempt;
    if (attempt.outcome) return;
    /** @type {Api.DrillMoveResult} */
    const after = await send("POST", "drills/moves", { drill, cells, ply, dir }, this.signal);
    if (!after.step) return;
    const made = { cells, ply, dir };
    Object.assign(attempt, { cells: after.cells, ply: ply + 1, outcome: after.outcome });
    attempt.trail = [...trail, made].slice(-MOVES_TO_BLAME);
    if (after.outcome) attempt.slip = undefined;
    this.update({}, after.step);
    if (after.outcome && !attempt.isRetry) this.count(after.outcome === "success");
    if (hasFailed(attempt)) this.seekBlame();
    else if (recall("drillWarns") && !after.outcome)
      this.inVerdictOrder(() => this.warn(attempt, made));
  }

  /** A move with the advice on its board, by the drill's own goal. @param {Made} made @param {AbortSignal} signal */
  async judge(made, signal) {
    const { drill, stopped } = this.state;
    const asked = { drill, cells: made.cells, ply: made.ply };
    /** @type {Advice} An answer from the search serves, unless tiles are held and their table is coming. */
    const advice =
      "held" in drill.goal && !stopped
        ? await askUntilSolved("drills/advice", asked, signal)
        : await send("POST", "drills/advice", asked, signal);
    return { ...made, advice, cost: advice.moves[made.dir]?.cost ?? 0 };
  }

  /** @param {Attempt} attempt @param {Made} made */
  async warn(attempt, made) {
    if (attempt !== this.state.attempt) return;
    const slip = await this.judge(made, this.signal);
    if (slip.cost < SLIGHT || attempt.outcome) return;
    attempt.slip = slip;
    this.update();
  }

  /** Finds the costliest of the last moves of a failed attempt. @param {AbortSignal} signal */
  async findBlame(signal) {
    const { attempt } = this.state;
    for (const made of attempt.trail?.toReversed() ?? []) {
      if (attempt !== this.state.attempt) return;
      const slip = await this.judge(made, signal);
      if (slip.cost > (attempt.slip?.cost ?? SLIGHT)) attempt.slip = slip;
      if (slip.cost > DECISIVE) break;
    }
    attempt.isJudged = true;
    this.update();
  }

  /** Goes back to before the move that lost the attempt. The failure stays counted, and what follows is not. */
  stepBack() {
    const { attempt } = this.state;
    const { trail = [], slip, isJudged } = attempt;
    const made = (isJudged && slip) || trail.at(-1);
    if (!made || !(hasFailed(attempt) || attempt.isRetry)) return;
    const { cells, ply } = made;
    this.update({
      attempt: { cells, ply, trail: trail.filter((one) => one.ply < ply), isRetry: true },
    });
    this.view.stage.focus();
  }

  /** Giving an attempt up counts as failing it, or the success rate would be too high. */
  again() {
    const { attempt, drill } = this.state;
    if (attempt.ply > 0 && !attempt.outcome && !attempt.isRetry) this.count(false);
    this.state.attempt = { cells: drill.cells, ply: 0 };
    this.update();
    this.view.stage.focus();
  }

  /** @param {boolean} success */
  count(success) {
    const attempt = { drill: this.state.drill, success, name: randomHex(8) };
    inResultOrder(async () => {
      this.state.tally = await retrying(forever, () => send("POST", "drills/attempts", attempt));
      this.update();
    });
  }
}
