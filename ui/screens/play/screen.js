// Playing my own game: its state, and what keys, buttons and the server do to it.

import { inBackground, toast } from "../../core/actions.js";
import { get, send } from "../../core/api.js";
import { topOf } from "../../core/cells.js";
import { button, child, every, fill, part } from "../../core/dom.js";
import { keepIfEarly, takeEarlyMoves } from "../../core/input.js";
import { load } from "../../core/load.js";
import { refreshMe } from "../../core/me.js";
import { go, reload } from "../../core/router.js";
import { Screen } from "../../core/screen.js";
import { onSetting, recall, remember } from "../../core/storage.js";
import { t } from "../../core/words.js";
import { timed } from "../../parts/board.js";
import { flashGain, speak } from "../../parts/game.js";
import { Splits } from "../../parts/splits.js";
import { previousGames, startGame } from "../../parts/start.js";
import { isInView, Timing } from "../../parts/timing.js";
import { isNewBest, NOTICE_MOVES } from "./notices.js";
import { buildPlay, render } from "./view.js";

/** A tap or key that was on its way when the game ended must not start another. */
const GUARD_MS = 600;
const TICK_MS = 200;
/** The height of a row of splits, as its style sets it. */
const ROW_REM = 1.6;
const SWELL = [1, 1.12, 1].map((scale) => ({ transform: `scale(${scale})` }));

/** @type {Keys} */
const KEYS = {
  Move: "move",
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

/** @param {Game} game */
const isUnaided = ({ undos, hints }) => undos + hints === 0;

/** @param {Visit} visit @param {Game} game */
export const open = (visit, game) => void new PlayScreen(visit, game);

/** @extends {Screen<ReturnType<typeof buildPlay>, PlayState>} */
class PlayScreen extends Screen {
  /** @param {Visit} visit @param {Game} game */
  constructor(visit, game) {
    const { signal } = visit;
    const view = buildPlay(game);
    const connection = child(signal);
    /** @type {PlayState} */
    const state = {
      now: view.liveBoard.now,
      live: view.liveBoard.connect("player", connection.signal, (change) => this.hear(change)),
      timing: new Timing(game, signal),
      splits: new Splits(game, signal, () => this.update()),
      best: 0,
      paused: false,
      wonAt: -Infinity,
      endedAt: -Infinity,
      rankIsStale: false,
      splitRows: 2,
    };
    super(visit, view, state, render);
    this.connection = connection;
    if (!recall("lessonOffered")) remember("lessonOffered", game.id, { quietly: true });
    const early = takeEarlyMoves();
    const repeats = (/** @type {string} */ action) => ["move", "undo", "redo"].includes(action);
    this.show({ tab: "play", keys: () => KEYS, repeats, swipes: view.root }, this.#actions());
    view.liveBoard.board.grid.focus();
    if (recall("paused") === game.id) this.pause(true);
    for (const dir of early) this.move(dir);
    this.listen();
    this.findHabit = inBackground(signal, async (own) => {
      const { over, ply } = this.state.now;
      if (!over || ply === 0) return;
      const { habitCard, habitOf } = await load(import("../../parts/habit.js"), own);
      const habit = await habitOf(game.id, own);
      if (habit && this.state.now.over) this.update({ habit: habitCard(game.id, habit) });
    });
    this.findHabit();
    inBackground(signal, async (own) => {
      /** @type {Stats[]} */
      const stats = await get("stats", own);
      const mine = stats.find(({ rules, size }) => rules === game.rules && size === game.size);
      this.update({ best: Math.max(this.state.best, mine?.best ?? 0) });
    })();
  }

  /** @returns {PlayState["live"]} */
  connect() {
    return this.view.liveBoard.connect("player", this.connection.signal, (change) =>
      this.hear(change),
    );
  }

  listen() {
    const { root, signal } = this;
    every(TICK_MS, signal, () => this.update());
    onSetting(() => this.update(), signal);
    for (const type of ["tilefold-dialog", "blur", "focus"])
      addEventListener(type, () => this.update(), { signal });
    const keepClock = () => {
      this.react();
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

  /** The clock runs only while I can play. */
  react() {
    const { now, live, timing, paused } = this.state;
    timing.update(now, live.takesCommands && isInView() && !paused && !now.over, live.unanswered);
  }

  /** @param {Change} change */
  hear(change) {
    const { state, root } = this;
    const [{ message, before, step }, { now }] = [change, this.view.liveBoard];
    const wasNewBest = isNewBest(state);
    const newTop = state.splits.hear(change, now);
    state.now = now;
    if (now.rights.counts && before.score > 0 && isUnaided(before) && !isUnaided(now)) {
      // A hint's own card takes the place of notices.
      if (now.hints > 0) toast(t("unaidedEnds", before.score));
      else state.firstUndo = before;
    }
    if (now.rights.counts) state.best = Math.max(state.best, now.score);
    if (state.advice?.cells !== now.cells) state.advice = undefined;
    if (!now.over) state.habit = undefined;
    if (now.won && !before.won) state.wonAt = now.ply;
    if (now.over && !before.over)
      Object.assign(state, { endedAt: performance.now(), rankIsStale: true });
    if (state.rankIsStale && state.live.sign !== "saving") {
      state.rankIsStale = false;
      state.splits.refreshRank();
      this.findHabit();
    }
    // The top bar then says whether the disk is full.
    if (message?.t === "error" && message.code === "storage") refreshMe().catch(() => {});
    if (message?.t === "blocked") fill(root, { speech: t("sayBlocked") });
    if (step) speak(root, now, now, step, step.undo);
    if (step && !step.undo) this.celebrate(step, newTop, isNewBest(state) && !wasNewBest);
    if (step && now.ply >= NOTICE_MOVES) remember("experienced", "on");
    this.update();
  }

  /** @param {Frame} step @param {boolean} newTop @param {boolean} newBest */
  celebrate(step, newTop, newBest) {
    flashGain(this.root, step.gained);
    if (newTop)
      this.view.liveBoard.board.celebrate(step.cells.indexOf(topOf(step.cells).toString(36)));
    if (newBest && timed(1)) part(this.root, "bestBox").animate(SWELL, timed(600));
    if (!recall("sounds")) return;
    // If the sounds cannot be fetched, play goes on without them.
    const sounds = import("../../parts/sounds.js");
    sounds.then(({ chime }) => chime(step, newTop || newBest)).catch(() => {});
  }

  /** @param {Command} command */
  command(command) {
    const { live, timing, paused } = this.state;
    if (paused || !live.takesCommands) return;
    timing.moved();
    live.send(command);
    this.update();
  }

  /** @param {Dir} dir */
  move(dir) {
    if (keepIfEarly(dir)) return;
    const { now, live, timing, paused } = this.state;
    // The board is hidden, so this key only ends the pause.
    if (paused) return this.pause(false);
    this.command({ t: "move", dir, ms: timing.owed(now, live.unanswered) });
  }

  /** A pause disconnects from the game, so that its watchers' clocks stop too. @param {boolean} paused */
  pause(paused) {
    const { now, live } = this.state;
    if (paused === this.state.paused || (paused && (now.over || !live.takesCommands))) return;
    remember("paused", paused ? now.id : "", { quietly: true });
    this.connection.abort();
    this.connection = child(this.signal);
    this.update({ paused, live: paused ? live : this.connect() });
    (paused ? button(this.root, "resume") : this.view.liveBoard.board.grid).focus();
  }

  /** @returns {Record<string, Action>} */
  #actions() {
    const { state } = this;
    const { id, rules, size } = state.now;
    /** The game that a new one leaves behind, unless it has been deleted. */
    const left = () => (state.live.trouble?.code === "not_found" ? undefined : state.now);
    return {
      move: (_, /** @type {Dir} */ dir) => this.move(dir),
      undo: () => this.command({ t: "undo" }),
      redo: () => this.command({ t: "redo" }),
      hint: async (signal) => {
        if (state.advice || state.now.over || state.paused || !state.live.takesCommands) return;
        const { hintOf, improve } = await load(import("./hint.js"));
        /** @type {Advice} */
        const advice = await send("POST", `games/${id}/hint`, {}, signal);
        if (advice.cells !== state.now.cells) return;
        this.update({ advice: hintOf(advice, state.now) });
        if (!advice.solving) return;
        const asking = child(this.signal);
        const show = (/** @type {Hint} */ hint) =>
          hint.cells === state.advice?.cells ? this.update({ advice: hint }) : asking.abort();
        inBackground(asking.signal, (own) =>
          improve({ cells: advice.cells, size, rules }, own, show),
        )();
      },
      showMe: (signal) => state.advice?.showMe(signal),
      pause: () => this.pause(!state.paused),
      resume: () => this.pause(false),
      // The replay would show the board that a pause hides.
      replay: () => state.paused || go(`g/${id}/${state.now.ply}`),
      share: async (signal) =>
        (await load(import("../../dialogs/share.js"), signal)).open(signal, id),
      export: async (signal) =>
        (await load(import("../../dialogs/export.js"), signal)).open(state.now, state.now.ply),
      choose: async (signal) =>
        (await load(import("../../dialogs/new-game.js"), signal)).open(state.now, left()),
      again: async (signal) => {
        if (performance.now() < state.endedAt + GUARD_MS) return;
        if (recall("confirmNew") && state.now.ply > 0 && !state.now.over) {
          const { confirmed } = await load(import("../../parts/dialog.js"), signal);
          if (!(await confirmed(t("leaveGame"), "newGame"))) return;
        }
        await startGame({ rules, size }, left(), signal);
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
