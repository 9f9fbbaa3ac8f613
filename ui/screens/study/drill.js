// A drill: one position and one goal, tried again and again with new tiles.

import { inBackground, retrying } from "../../core/actions.js";
import { get, isTemporary, send } from "../../core/api.js";
import { field } from "../../core/dom.js";
import { draftOf, keepDraft } from "../../core/drafts.js";
import { goBack, rename } from "../../core/router.js";
import { Screen } from "../../core/screen.js";
import { onSetting, randomHex, recall, remember } from "../../core/storage.js";
import { advise } from "../../parts/chances.js";
import { addressed, inOrder } from "./common.js";
import { buildDrill, chanceLost, render } from "./drill-view.js";
import { chooseGoal, drillRoute, goalOf, setupOf } from "./goals.js";
import { isSameDrill } from "./shipped.js";

/** @typedef {import("./drill-view.js").DrillState} DrillState */
/** @typedef {import("./drill-view.js").Attempt} Attempt */

/** In an endgame, a move that gives away less chance than this passes without a word. */
const SLIGHT = 0.01;

/** @type {Keys} */
const KEYS = { Move: "move", KeyN: "again" };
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
  rename(drillRoute(drill));
  const tally = drills.find((one) => isSameDrill(one.drill, drill));
  const left = /** @type {Attempt | undefined} */ (draftOf(drillRoute(drill)));
  new DrillScreen(visit, { drill, tally, attempt: left ?? { cells, ply: 0 } });
}

/** @extends {Screen<ReturnType<typeof buildDrill>, DrillState>} */
class DrillScreen extends Screen {
  /** @param {Visit} visit @param {DrillState} state */
  constructor(visit, state) {
    super(visit, buildDrill(state.drill), state, render);
    const { signal } = this;
    const { root, stage } = this.view;
    this.inOrder = inOrder(signal, stage.node);
    this.inVerdictOrder = inOrder(signal);
    this.show(
      { tab: "study", keys: () => (state.attempt.outcome ? ENDED_KEYS : KEYS), swipes: stage.node },
      {
        move: (_, /** @type {Dir} */ dir) => this.inOrder(() => this.move(dir)),
        again: () => this.inOrder(() => this.again()),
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
    inBackground(signal, (own) => this.findRival(own))();
  }

  /** An attempt that is under way is kept, for a player who leaves and comes back. */
  react() {
    const { drill, attempt } = this.state;
    keepDraft(drillRoute(drill), attempt.ply > 0 && !attempt.outcome ? attempt : undefined);
  }

  /** Perfect play where the goal is an endgame that can be solved, and otherwise the coach. @param {AbortSignal} signal */
  async findRival(signal) {
    const { state } = this;
    const start = setupOf(state.drill);
    const unlessUnsolvable = (/** @type {unknown} */ error) =>
      isTemporary(error) ? Promise.reject(error) : undefined;
    const advice = start.held && (await advise(start, signal).catch(unlessUnsolvable));
    state.rival = advice
      ? { perfect: advice.moves[advice.best]?.chance ?? 0 }
      : { coach: await send("POST", "drills/coach", state.drill, signal) };
    this.update();
  }

  /** @param {Dir} dir */
  async move(dir) {
    const { drill, attempt } = this.state;
    const { cells, ply } = attempt;
    if (attempt.outcome) return;
    /** @type {Api.DrillMoveResult} */
    const after = await send("POST", "drills/moves", { drill, cells, ply, dir }, this.signal);
    if (!after.step) return;
    Object.assign(attempt, { cells: after.cells, ply: ply + 1, outcome: after.outcome });
    this.update({}, after.step);
    if (after.outcome) this.count(after.outcome === "success");
    if (recall("drillWarns") && after.outcome !== "success")
      this.inVerdictOrder(() => this.judge(attempt, cells, ply + 1, dir));
  }

  /** @param {Attempt} attempt @param {string} cells The board before the move. @param {number} ply @param {Dir} dir */
  async judge(attempt, cells, ply, dir) {
    const { drill, rival } = this.state;
    if (attempt !== this.state.attempt) return;
    const held = rival && "coach" in rival ? undefined : setupOf(drill).held;
    // An answer from the search, while the solver's table is being made, serves unless tiles are held.
    /** @type {Advice} */
    const advice = held
      ? await advise({ ...drill, cells, held }, this.signal)
      : await send("POST", "advice", { ...drill, cells }, this.signal);
    const lost = chanceLost(advice, dir);
    const grade = advice.moves[dir]?.grade ?? "best";
    if (lost === undefined ? grade === "best" || grade === "good" : lost < SLIGHT) return;
    attempt.slip = { cells, ply, dir, advice };
    this.update();
  }

  /** Giving an attempt up counts as failing it, or the success rate would be too high. */
  again() {
    const { attempt, drill } = this.state;
    if (attempt.ply > 0 && !attempt.outcome) this.count(false);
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
