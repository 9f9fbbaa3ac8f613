// Playing my own game: its state, and what keys, buttons and the server do to it.

import { Actions, inBackground, toast } from "../actions.js";
import { get, send } from "../api.js";
import { timed, topOf } from "../board.js";
import { button, child, every, fill, part } from "../dom.js";
import { Splits } from "../game/splits.js";
import { previousGames, startGame } from "../game/start.js";
import { flashGain, speak } from "../game/view.js";
import { DIRS, keepIfEarly, moveOf, onKey, onSwipe, takeEarlyMoves } from "../input.js";
import { dialog, load } from "../load.js";
import { refreshMe } from "../me.js";
import { go, reload } from "../router.js";
import { onSetting, recall, remember } from "../storage.js";
import { t } from "../words.js";
import { isRecord, NOTICE_MOVES } from "./notices.js";
import { isInView, Timing } from "./timing.js";
import { buildPlay, render } from "./view.js";

/** A tap or key that was on its way when the game ended must not start another. */
const GUARD_MS = 600;
const TICK_MS = 200;
/** The height of a row of splits, as play/style.css sets it. */
const ROW_REM = 1.6;
const SWELL = [1, 1.12, 1].map((scale) => ({ transform: `scale(${scale})` }));

/** @type {Record<string, string>} */
const KEYS = {
  KeyU: "undo",
  Undo: "undo",
  KeyR: "redo",
  Redo: "redo",
  KeyT: "hint",
  KeyN: "again",
  KeyP: "replay",
  Escape: "pause",
  Pause: "pause",
};

/** @param {Visit} visit @param {Game} game */
export const open = (visit, game) => void new PlayScreen(visit, game);

class PlayScreen {
  /** @param {Visit} visit @param {Game} game */
  constructor({ signal, show }, game) {
    const { root, liveBoard } = buildPlay(game);
    this.root = root;
    this.liveBoard = liveBoard;
    this.signal = signal;
    this.connection = child(signal);
    /** @type {PlayState} */
    this.state = {
      now: this.liveBoard.now,
      live: this.connect(),
      timing: new Timing(game),
      splits: new Splits(game, signal, () => this.render()),
      best: 0,
      paused: false,
      wonAt: -Infinity,
      endedAt: -Infinity,
      rankIsStale: false,
      splitRows: 2,
    };
    const actions = new Actions(this.root, signal, this.actions());
    const early = takeEarlyMoves();
    this.render();
    show(this.root, { tab: "play", actions });
    this.liveBoard.board.grid.focus();
    if (recall("paused") === game.id) this.pause(true);
    for (const dir of early) this.move(dir);
    this.listen(actions);
    inBackground(signal, async (own) => {
      /** @type {Stats[]} */
      const stats = await get("stats", own);
      const mine = stats.find(({ rules, size }) => rules === game.rules && size === game.size);
      this.update({ best: Math.max(this.state.best, mine?.best ?? 0) });
    })();
  }

  /** @returns {import("../live/live.js").Live} */
  connect() {
    return this.liveBoard.connect("player", this.connection.signal, (change) => this.hear(change));
  }

  /** @param {Actions} actions */
  listen(actions) {
    const { root, signal } = this;
    onSwipe(root, signal, (dir) => this.move(dir));
    onKey(signal, (code, event) => {
      const [dir, action] = [moveOf(event), KEYS[code]];
      if (dir) this.move(dir);
      else if (action === "undo" || action === "redo" || !event.repeat) actions.run(action);
      return dir || action;
    });
    every(TICK_MS, signal, () => this.render());
    onSetting(() => this.render(), signal);
    for (const type of ["tilefold-dialog", "blur", "focus"])
      addEventListener(type, () => this.render(), { signal });
    const keepClock = () => {
      this.render();
      this.state.timing.keep();
    };
    document.addEventListener("visibilitychange", keepClock, { signal });
    signal.addEventListener("abort", keepClock);
    const rem = Number.parseFloat(getComputedStyle(document.documentElement).fontSize);
    const room = new ResizeObserver(([{ contentRect }]) =>
      this.update({ splitRows: Math.max(1, Math.floor(contentRect.height / (ROW_REM * rem))) }),
    );
    room.observe(part(root, "room"));
    signal.addEventListener("abort", () => room.disconnect());
  }

  /** @param {Partial<PlayState>} changes */
  update(changes) {
    Object.assign(this.state, changes);
    this.render();
  }

  /** The clock is set going or stopped here, since every change to the state comes through. */
  render() {
    const { now, live, timing, paused, advice } = this.state;
    timing.update(now, live.takesCommands && isInView() && !paused && !now.over, live.unanswered);
    this.liveBoard.board.point(paused ? undefined : advice?.best);
    render(this.root, this.state);
  }

  /** @param {Change} change */
  hear(change) {
    const { state, root } = this;
    const [{ message, before, step }, { now }] = [change, this.liveBoard];
    const hadRecord = isRecord(state);
    const newTop = state.splits.hear(change, now);
    state.now = now;
    if (now.rights.counts) state.best = Math.max(state.best, now.score);
    if (state.advice?.cells !== now.cells) state.advice = undefined;
    if (now.won && !before.won) state.wonAt = now.ply;
    if (now.over && !before.over)
      Object.assign(state, { endedAt: performance.now(), rankIsStale: true });
    if (state.rankIsStale && state.live.unsaved === 0) {
      state.rankIsStale = false;
      state.splits.refreshRank();
    }
    // The shell's sign says whether it is the disk.
    if (message?.t === "error" && message.code === "storage") refreshMe().catch(() => {});
    if (message?.t === "blocked") fill(root, { speech: t("sayBlocked") });
    if (step) speak(root, now, now, step, step.undo);
    if (step && !step.undo) this.celebrate(step, newTop, isRecord(state) && !hadRecord);
    if (step && now.ply >= NOTICE_MOVES) remember("experienced", "on");
    this.render();
  }

  /** @param {Frame} step @param {boolean} newTop @param {boolean} newBest */
  celebrate(step, newTop, newBest) {
    flashGain(this.root, step.gained);
    if (newTop) this.liveBoard.board.celebrate(step.cells.indexOf(topOf(step.cells).toString(36)));
    if (newBest && timed(1)) part(this.root, "bestBox").animate(SWELL, timed(600));
    if (!recall("sounds")) return;
    // If the sounds cannot be fetched, play goes on without them.
    const sounds = import("./sounds.js");
    sounds.then(({ chime }) => chime(step, newTop || newBest)).catch(() => {});
  }

  /** @param {Command} command */
  command(command) {
    const { live, timing, paused } = this.state;
    const paths = command.t === "move" && live.paths?.[command.dir];
    if (paused || !live.send(command)) return;
    if (paths) this.liveBoard.board.lead(paths);
    timing.moved();
    this.render();
  }

  /** @param {Dir} dir */
  move(dir) {
    if (keepIfEarly(dir)) return;
    const { now, live, timing, paused } = this.state;
    // The board is hidden, so this key only brings it back.
    if (paused) return this.pause(false);
    const blocked = live.paths && !live.paths[dir];
    this.command({ t: "move", dir, ms: blocked ? 0 : timing.owed(now, live.unanswered) });
  }

  /** A pause leaves the game, so that its watchers' clocks stop too. @param {boolean} paused */
  pause(paused) {
    const { now, live } = this.state;
    if (paused === this.state.paused || (paused && (now.over || !live.takesCommands))) return;
    remember("paused", paused ? now.id : "", { quietly: true });
    this.connection.abort();
    this.connection = child(this.signal);
    this.update({ paused, live: paused ? live : this.connect() });
    (paused ? button(this.root, "resume") : this.liveBoard.board.grid).focus();
  }

  /** @returns {Record<string, import("../actions.js").Action>} */
  actions() {
    const { state } = this;
    const { id, rules, size } = state.now;
    return {
      ...Object.fromEntries(DIRS.map((dir) => [dir, () => this.move(dir)])),
      undo: () => this.command({ t: "undo" }),
      redo: () => this.command({ t: "redo" }),
      hint: async (signal) => {
        if (state.advice || state.now.over || state.paused || !state.live.takesCommands) return;
        const { hintOf, improve } = await load(() => import("./hint.js"));
        /** @type {Advice} */
        const advice = await send("POST", `games/${id}/hint`, {}, signal);
        if (advice.cells !== state.now.cells) return;
        this.update({ advice: hintOf(advice) });
        if (!advice.solving) return;
        const asking = child(this.signal);
        const show = (/** @type {Hint} */ hint) =>
          hint.cells === state.advice?.cells ? this.update({ advice: hint }) : asking.abort();
        inBackground(asking.signal, (own) =>
          improve({ cells: advice.cells, size, rules }, own, show),
        )();
      },
      pause: () => this.pause(!state.paused),
      resume: () => this.pause(false),
      replay: () => go(`g/${id}/${state.now.ply}`),
      share: async (signal) => (await dialog("share", signal)).open(signal, id),
      export: async (signal) => (await dialog("export", signal)).open(state.now, state.now.ply),
      choose: async (signal) => (await dialog("new-game", signal)).open(state.now, state.now),
      again: async (signal) => {
        if (performance.now() < state.endedAt + GUARD_MS) return;
        if (recall("confirmNew") && state.now.ply > 0 && !state.now.over) {
          const { confirmed } = await dialog("dialog", signal);
          if (!(await confirmed(t("leaveGame"), "newGame"))) return;
        }
        await startGame({ rules, size }, state.now, signal);
      },
      previous: () => go(`g/${previousGames.get(id)}`),
      takeBack: reload,
      keepGoing: () => this.update({ wonAt: -Infinity }),
      hideSplits() {
        remember("hideSplits", "on");
        toast(t("splitsHidden"));
      },
    };
  }
}
