// Watching a game live, and scrubbing through it. Both are one screen: a watcher may drag back.

import { Actions, inBackground, report } from "../actions.js";
import { get, Refused, send } from "../api.js";
import { every, field, part } from "../dom.js";
import { watchBot } from "../game/bot.js";
import { Clock } from "../game/clock.js";
import { Splits } from "../game/splits.js";
import { flashGain, speak } from "../game/view.js";
import { onKey } from "../input.js";
import { dialog } from "../load.js";
import { isInView, Timing, wasPlayedLast } from "../play/timing.js";
import { Playback } from "../playback.js";
import { go, rename } from "../router.js";
import { recall } from "../storage.js";
import { joined, kindOf, playerOf, t } from "../words.js";
import { analyse, isPoor, mistakesOf } from "./analysis.js";
import { Frames } from "./frames.js";
import { buildReview, render } from "./view.js";

/** Older WebKit refuses more than 100 changes of address in 30 seconds. */
const ADDRESS_MS = 350;
const TIMELINE_MS = 1000;
const TICK_MS = 200;

/** @type {Record<string, string>} */
const KEYS = {
  ArrowLeft: "back",
  ArrowRight: "next",
  Home: "first",
  End: "last",
  PageUp: "lastSplit",
  PageDown: "nextSplit",
  Space: "toggle",
  KeyM: "mistake",
  KeyP: "resume",
};

/**
 * @param {Visit} visit
 * @param {Game} game
 * @param {{ply?: number, addressed: boolean}} options Without a ply it follows the live game.
 *   `addressed` makes the address follow the position.
 */
export async function open(visit, game, { ply, addressed }) {
  const frames = new Frames(game.id, visit.signal);
  const first = ply === undefined ? ply : await frames.at(Math.min(ply, game.ply), false);
  visit.signal.throwIfAborted();
  const screen = new ReviewScreen(visit, game, frames, first);
  if (addressed) screen.keepAddress();
}

class ReviewScreen {
  /** @param {Visit} visit @param {Game} game @param {Frames} frames @param {ReplayFrame} [first] */
  constructor({ signal, show }, game, frames, first) {
    const { root, liveBoard } = buildReview(game);
    this.root = root;
    this.liveBoard = liveBoard;
    this.signal = signal;
    this.frames = frames;
    /** @type {ReviewState} */
    this.state = {
      now: liveBoard.now,
      live: liveBoard.connect("watcher", signal, (change) => this.hear(change)),
      shown: first ?? liveBoard.now,
      following: !first,
      running: false,
      undone: false,
      clock: new Clock(game.time),
      splits: new Splits(game, signal, () => this.render()),
      mistakes: [],
      // Studying the game that I am playing is thinking time too.
      timing: first && game.rights.play && wasPlayedLast(game.id) ? new Timing(game) : undefined,
    };
    this.playback = new Playback({
      length: () => this.state.now.ply,
      frame: (ply, playing) => frames.at(ply, playing),
      show: (frame, step, backwards) => this.arrive(frame, step, backwards),
      onPlaying: (running) => this.update({ running }),
      onError: (error) => {
        this.render();
        // An undo may take away the ply that was asked for. Its frame then moves the board.
        if (!(error instanceof Refused && error.code === "bad_request")) report(error);
      },
    });
    this.actions = new Actions(root, signal, this.actionTable());
    /** Who may analyse a game changes when it ends. */
    this.refreshRights = inBackground(signal, async (own) => {
      const { rights } = /** @type {Game} */ (await get(`games/${game.id}`, own));
      liveBoard.now = { ...liveBoard.now, rights };
      this.update({ now: liveBoard.now });
    });

    this.playback.standAt(this.state.shown);
    liveBoard.board.show(this.state.shown.cells);
    this.render();
    const tab = game.mine && game.origin !== "bot" ? undefined : "watch";
    show(root, { tab, title: joined(playerOf(game), kindOf(game)), actions: this.actions });
    liveBoard.board.grid.focus();
    this.listen();
  }

  /** @param {Partial<ReviewState>} changes */
  update(changes) {
    Object.assign(this.state, changes);
    this.render();
  }

  render() {
    const { analysis, shown, following, now, timing } = this.state;
    timing?.update(now, !now.over && !now.playing && isInView(), []);
    const move = analysis?.moves[shown.ply];
    this.liveBoard.following = following;
    this.liveBoard.board.point(isPoor(move) ? move?.best : undefined);
    render(this.root, this.state, this.playback.ply);
  }

  /** @param {Change} change */
  hear(change) {
    const [{ state, playback }, { now }] = [this, this.liveBoard];
    const { message, before, step, rewritten } = change;
    state.now = now;
    state.clock.follow(change, now, state.live.status === "online");
    state.splits.hear(change, now);
    if (now.over !== before.over) this.refreshRights();
    if (message?.t === "frame") state.undone = message.undo;
    if (rewritten) {
      this.frames.forget();
      this.actions.cancel("analyse");
      Object.assign(state, { analysis: undefined, mistakes: [] });
    }
    if (state.following) {
      // Any other message would replace a frame that knows its step with one that may not.
      if (step || rewritten) {
        playback.standAt(now);
        state.shown = now;
      }
      if (step && !step.undo) flashGain(this.root, step.gained);
      if (step && now.origin !== "bot") speak(this.root, now, now, step, step.undo);
    } else if (rewritten && now.ply <= playback.ply) {
      this.goLive();
    } else if (rewritten) {
      playback.refresh();
    }
    this.render();
  }

  /** Shows a position that playback has reached. @param {ReplayFrame} frame @param {Step} [step] @param {boolean} [backwards] */
  arrive(frame, step, backwards) {
    const { now, running } = this.state;
    this.liveBoard.board.show(frame.cells, step, backwards);
    if (step && !backwards) flashGain(this.root, step.gained);
    if (!running) speak(this.root, now, frame, step, backwards);
    // The end of the log is the live game.
    this.update({ shown: frame, following: frame.ply >= now.ply && this.playback.ply >= now.ply });
  }

  goLive() {
    const { now } = this.state;
    this.playback.pause();
    this.playback.standAt(now);
    this.liveBoard.board.show(now.cells);
    this.update({ following: true, shown: now });
  }

  /** @param {number} ply */
  seek(ply) {
    const { now, shown } = this.state;
    // One step to the end of a game that stands still is animated, like any other.
    if (ply >= now.ply && (now.playing || shown.ply !== now.ply - 1)) return this.goLive();
    this.playback.seek(ply);
    this.update({ following: false });
  }

  /** Goes to the position before a graded move. @param {number} [ply] */
  seekVerdict(ply) {
    if (!ply) return;
    part(this.root, "verdict").scrollIntoView({ block: "nearest" });
    this.seek(ply - 1);
  }

  listen() {
    const { root, signal, state, playback, frames, actions } = this;
    const [slider, ply, pace] = ["slider", "ply", "pace"].map((name) => field(root, name));
    let dragging = false;
    pace.onchange = () => {
      playback.pace = Number(pace.value);
    };
    // A pointer cannot tell one move of a long game from the next, but a key or a screen reader can.
    slider.oninput = () => {
      const snaps = dragging && slider.value !== slider.max;
      this.seek(snaps ? frames.snap(slider.valueAsNumber) : slider.valueAsNumber);
    };
    slider.onpointerenter = () => frames.prepare(state.now.ply);
    for (const type of ["pointerdown", "pointerup", "pointercancel"]) {
      slider.addEventListener(type, () => {
        dragging = type === "pointerdown";
      });
    }
    ply.onchange = () => {
      this.seek(Math.round(ply.valueAsNumber || 0));
      ply.value = String(playback.ply);
    };
    part(root, "splits").onclick = ({ target }) => {
      const { ply } = /** @type {HTMLElement} */ (target).dataset;
      if (ply) this.seek(Number(ply));
    };
    onKey(signal, (code, { target }) => {
      if (code === "Space" && target instanceof HTMLButtonElement) return false;
      return KEYS[code] && actions.run(KEYS[code]);
    });
    every(
      TICK_MS,
      signal,
      () => (state.timing || (state.following && state.now.playing)) && this.render(),
    );
    const keepClock = () => {
      this.render();
      state.timing?.keep();
    };
    document.addEventListener("visibilitychange", keepClock, { signal });
    signal.addEventListener("abort", keepClock);
    every(TIMELINE_MS, signal, () => state.splits.refreshTimeline(state.now));
    signal.addEventListener("abort", () => playback.pause());
  }

  keepAddress() {
    const { state, playback } = this;
    const atPly = () => `g/${state.now.id}/${playback.ply}`;
    // The address that opened a live game stays until the watcher leaves the live position.
    let route = state.following ? "" : atPly();
    every(ADDRESS_MS, this.signal, () => {
      if (state.following && !route) return;
      const wanted = state.following && state.now.playing ? `g/${state.now.id}?watch` : atPly();
      if (wanted !== route) rename(wanted);
      route = wanted;
    });
  }

  /** @param {AbortSignal} signal */
  async analyse(signal) {
    const { now } = this.state;
    if (now.rights.analysis_is_hint && now.rights.counts) {
      const { confirmed } = await dialog("dialog", signal);
      if (!(await confirmed(t("analyseInPlay"), "analyse"))) return;
    }
    this.root.querySelector(".panel")?.scrollTo(0, 0);
    this.update({ analysis: undefined, mistakes: [], progress: { done: 0, total: 0 } });
    try {
      const analysis = await analyse(now.id, signal, (progress) => this.update({ progress }));
      Object.assign(this.state, { analysis, mistakes: mistakesOf(analysis) });
    } finally {
      this.update({ progress: undefined });
    }
  }

  /** @returns {Record<string, import("../actions.js").Action>} */
  actionTable() {
    const { state, playback } = this;
    const { id } = state.now;
    return {
      first: () => this.seek(0),
      back: () => this.seek(playback.ply - 1),
      next: () => this.seek(playback.ply + 1),
      last: () => this.seek(state.now.ply),
      live: () => this.goLive(),
      lastSplit: () =>
        this.seek(state.splits.list.findLast(({ ply }) => ply < playback.ply)?.ply ?? 0),
      nextSplit: () =>
        this.seek(state.splits.list.find(({ ply }) => ply > playback.ply)?.ply ?? state.now.ply),
      toggle: () => {
        state.following = false;
        playback.toggle();
      },
      resume: () => state.now.rights.play && void go(`g/${id}`),
      async fork(signal) {
        const at = state.shown.ply;
        /** @type {Game} */
        const fork = await send("POST", `games/${id}/forks`, { at, name: recall("name") }, signal);
        go(`g/${fork.id}`);
      },
      bot: (signal) => watchBot(signal),
      analyse: (signal) => this.analyse(signal),
      cancel: () => this.actions.cancel("analyse"),
      mistake: () =>
        this.seekVerdict(
          (state.mistakes.find(({ ply }) => ply - 1 > playback.ply) ?? state.mistakes[0])?.ply,
        ),
      turn: () => this.seekVerdict(state.analysis?.turning_point ?? undefined),
      async export(signal) {
        playback.pause();
        (await dialog("export", signal)).open(state.now, state.shown.ply);
      },
      async share(signal) {
        playback.pause();
        const { ply } = state.shown;
        await (await dialog("share", signal)).open(signal, id, ply, ply < state.now.ply);
      },
    };
  }
}
