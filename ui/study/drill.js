// A drill: one position and one goal, tried again and again with new tiles.

import { Actions, inBackground, retrying } from "../actions.js";
import { get, isTemporary, send } from "../api.js";
import { field } from "../dom.js";
import { advise } from "../game/chances.js";
import { DIRS, moveOf, onKey, onSwipe } from "../input.js";
import { rename } from "../router.js";
import { onSetting, randomHex, recall, remember } from "../storage.js";
import { addressed, confirms, inOrder } from "./common.js";
import { buildDrill, chanceLost, render } from "./drill-view.js";
import { chooseGoal, drillRoute, goalOf, setupOf } from "./goals.js";
import { isSameDrill } from "./shipped.js";

/** @typedef {import("./drill-view.js").DrillState} DrillState */
/** @typedef {import("./drill-view.js").Attempt} Attempt */

/** In an endgame, a move that gives away less chance than this passes without a word. */
const SLIGHT = 0.01;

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
    // A move that is thrown away finds out whether the drill can be played.
    send("POST", "drills/moves", { drill, cells, ply: 0, dir: "L" }, signal),
  ]);
  signal.throwIfAborted();
  rename(drillRoute(drill));
  const record = drills.find((one) => isSameDrill(one.drill, drill));
  new DrillScreen(visit, { drill, record, attempt: { cells, ply: 0 } });
}

class DrillScreen {
  /** @param {Visit} visit @param {DrillState} state */
  constructor({ signal, show }, state) {
    this.state = state;
    this.signal = signal;
    this.view = buildDrill(state.drill);
    this.inOrder = inOrder(signal, this.view.stage.node);
    this.inVerdictOrder = inOrder(signal);
    const { root, stage } = this.view;
    const move = (/** @type {Dir} */ dir) => this.inOrder(() => this.move(dir));
    const actions = new Actions(root, signal, {
      ...Object.fromEntries(DIRS.map((dir) => [dir, () => move(dir)])),
      again: () => this.inOrder(() => this.again()),
      goal: () => chooseGoal(state.drill),
    });
    this.render();
    show(root, { tab: "study", actions });
    stage.focus();

    onSwipe(stage.node, signal, move);
    onKey(signal, (code, event) => {
      const [dir, again] = [
        moveOf(event),
        code === "KeyN" || (state.attempt.outcome && confirms(event)),
      ];
      if (dir && !event.repeat) move(dir);
      else if (again) actions.run("again");
      return dir || again;
    });
    const warns = field(root, "warns");
    warns.onchange = () => {
      remember("drillWarns", warns.checked ? "on" : "");
      // The keys would go to the checkbox.
      stage.focus();
    };
    onSetting(() => this.render(), signal);
    inBackground(signal, (own) => this.findRival(own))();
  }

  /** @param {Step | null} [step] */
  render(step) {
    render(this.view, this.state, step);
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
    this.render();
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
    this.render(after.step);
    if (after.outcome) this.count(after.outcome === "success");
    if (recall("drillWarns") && after.outcome !== "success")
      this.inVerdictOrder(() => this.judge(attempt, cells, ply + 1, dir));
  }

  /** @param {Attempt} attempt @param {string} cells The board before the move. @param {number} ply @param {Dir} dir */
  async judge(attempt, cells, ply, dir) {
    const { drill, rival } = this.state;
    if (attempt !== this.state.attempt) return;
    const held = rival && "coach" in rival ? undefined : setupOf(drill).held;
    // An answer from the search, while a table is solved, serves unless tiles are held.
    /** @type {Advice} */
    const advice = held
      ? await advise({ ...drill, cells, held }, this.signal)
      : await send("POST", "advice", { ...drill, cells }, this.signal);
    const lost = chanceLost(advice, dir);
    const grade = advice.moves[dir]?.grade ?? "best";
    if (lost === undefined ? grade === "best" || grade === "good" : lost < SLIGHT) return;
    attempt.slip = { cells, ply, dir, advice };
    this.render();
  }

  /** Giving an attempt up counts as failing it, or the rate would flatter. */
  again() {
    const { attempt, drill } = this.state;
    if (attempt.ply > 0 && !attempt.outcome) this.count(false);
    this.state.attempt = { cells: drill.cells, ply: 0 };
    this.render();
    this.view.stage.focus();
  }

  /** @param {boolean} success */
  count(success) {
    const attempt = { drill: this.state.drill, success, name: randomHex(8) };
    inResultOrder(async () => {
      this.state.record = await retrying(forever, () => send("POST", "drills/attempts", attempt));
      this.render();
    });
  }
}
