// Watching a game live, scrubbing through it, and trying other moves. All are one screen: a watcher
// may drag back.

import { Actions, inBackground, report, toast } from "../actions.js";
import { get, Refused } from "../api.js";
import { child, every, part, sleep } from "../dom.js";
import { Clock } from "../game/clock.js";
import { Splits } from "../game/splits.js";
import { flashGain, speak } from "../game/view.js";
import { isInView, Timing, wasPlayedLast } from "../play/timing.js";
import { Playback } from "../playback.js";
import { rename } from "../router.js";
import { t } from "../words.js";
import { actionTable } from "./actions.js";
import { Adviser, SETTLE_MS, storedAnalysis } from "./analysis.js";
import { listen } from "./controls.js";
import { Frames } from "./frames.js";
import { Line } from "./line.js";
import { Notes } from "./notes.js";
import { arrowOf, chancesAt, mayAdvise, positionOf } from "./position.js";
import { Timeline } from "./timeline.js";
import { buildReview, render, timelineOf, windowTitle } from "./view.js";

/** Older WebKit refuses more than 100 changes of address in 30 seconds. This leaves some for links. */
const ADDRESS_MS = 400;
const TIMELINE_MS = 1000;
const TICK_MS = 200;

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

export class ReviewScreen {
  /** Set once the player has undone moves, after which a new move may bring a note back. */
  #wasRewritten = false;
  #notesAreStale = false;

  /** @param {Visit} visit @param {Game} game @param {Frames} frames @param {ReplayFrame} [first] */
  constructor({ signal, show }, game, frames, first) {
    const { root, liveBoard } = buildReview(game);
    const changed = () => this.render();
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
      typing: false,
      clock: new Clock(game.time),
      splits: new Splits(game, signal, changed),
      notes: new Notes(game.id, signal, changed),
      adviser: new Adviser(game, signal, changed),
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
    this.timeline = new Timeline(part(root, "timeline"), signal, {
      onReach: (stretch) => frames.prepare(stretch, this.state.now.ply),
      onSeek: (ply, dragging) => {
        // A pointer cannot tell one move of a long game from the next, but a key or a zoom can.
        const snaps = dragging && !this.timeline.isZoomed && ply < this.state.now.ply;
        this.seek(snaps ? frames.snap(ply) : ply);
      },
    });
    this.actions = new Actions(root, signal, actionTable(this));
    /** Who may analyse a game changes when it ends. */
    this.refreshRights = inBackground(signal, async (own) => {
      const { rights } = /** @type {Game} */ (await get(`games/${game.id}`, own));
      this.amend({ rights });
    });
    /** The next frame tells which move the game made from here. */
    this.lookAhead = inBackground(signal, async (own) => {
      await sleep(SETTLE_MS);
      const { shown, now, running } = this.state;
      if (own.aborted || running || shown.ply >= now.ply) return;
      await frames.at(shown.ply + 1, false);
      this.render();
    });
    this.lookAhead();
    if (game.ply > 0 && game.rights.analyse) this.#openStoredAnalysis();

    this.playback.standAt(this.state.shown);
    liveBoard.board.show(this.state.shown.cells);
    this.render();
    const tab = game.mine && game.origin !== "bot" ? undefined : "watch";
    show(root, { tab, title: windowTitle(game), actions: this.actions });
    this.focusBoard();
    listen(this);
    this.#keepTime();
  }

  #openStoredAnalysis() {
    inBackground(this.signal, async (own) => {
      const findings = await storedAnalysis(this.state.now.id, own);
      if (!this.#wasRewritten && !this.state.progress) this.update({ findings });
    })();
  }

  focusBoard() {
    this.liveBoard.board.grid.focus({ preventScroll: true });
  }

  /** @param {Partial<ReviewState>} changes */
  update(changes) {
    Object.assign(this.state, changes);
    this.render();
  }

  /** Takes in what the game's frames do not tell. @param {Partial<Game>} changes */
  amend(changes) {
    this.liveBoard.now = { ...this.liveBoard.now, ...changes };
    this.update({ now: this.liveBoard.now });
  }

  render() {
    const { state, playback } = this;
    const { shown, following, running, now, timing, line } = state;
    timing?.update(now, !now.over && !now.playing && isInView(), []);
    const position = positionOf(state);
    const isMoving = running || (following && now.playing);
    const asks = mayAdvise(state) && !isMoving && !position.over && !chancesAt(state);
    state.adviser.lookAt(asks ? position.cells : undefined);
    state.played = line?.dirs.length ? undefined : this.frames.known(shown.ply + 1)?.dir;
    this.liveBoard.following = following;
    this.liveBoard.board.point(arrowOf(state));
    this.timeline.show(timelineOf(state, playback.ply));
    const focused = document.activeElement;
    render(this.root, state, playback.ply);
    // A control that has just gone takes no more keys.
    if (focused && this.root.isConnected && (!focused.isConnected || focused.closest("[hidden]")))
      this.focusBoard();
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
    if (rewritten) this.#forgetMoves(Boolean(step));
    this.#notesAreStale ||= this.#wasRewritten && now.ply !== before.ply;
    if (state.following) {
      // Any other message would replace a frame that knows its step with one that may not.
      if (step || rewritten) {
        playback.standAt(now);
        state.shown = now;
      }
      if (step && !step.undo) flashGain(this.root, step.gained);
      if (step && now.origin !== "bot") speak(this.root, now, now, step, step.undo);
    } else if (rewritten && !state.line) {
      if (now.ply <= playback.ply) this.goLive();
      else playback.refresh();
    }
    this.render();
  }

  /** Drops what was known of moves that may now be others. @param {boolean} onlyTheLast */
  #forgetMoves(onlyTheLast) {
    const { line, now, notes } = this.state;
    this.#wasRewritten = true;
    this.frames.forget();
    this.actions.cancel("analyse");
    this.state.findings = undefined;
    if (line && (!onlyTheLast || now.ply < line.at)) {
      this.#endLine();
      toast(t("lineOvertaken"));
    }
    notes.cut(now.ply);
  }

  /** Shows a position that playback has reached. @param {ReplayFrame} frame @param {Step} [step] @param {boolean} [backwards] */
  arrive(frame, step, backwards) {
    const { now, running } = this.state;
    this.liveBoard.board.show(frame.cells, step, backwards);
    if (step && !backwards) flashGain(this.root, step.gained);
    if (!running) speak(this.root, now, frame, step, backwards);
    if (!running) this.lookAhead();
    // The end of the log is the live game.
    this.update({ shown: frame, following: frame.ply >= now.ply && this.playback.ply >= now.ply });
  }

  goLive() {
    const { now } = this.state;
    this.#endLine();
    this.playback.pause();
    this.playback.standAt(now);
    this.liveBoard.board.show(now.cells);
    this.update({ following: true, shown: now });
  }

  /** @param {number} ply */
  seek(ply) {
    const { now, shown } = this.state;
    this.#endLine();
    // One step to the end of a game that stands still is animated, like any other.
    if (ply >= now.ply && (now.playing || shown.ply !== now.ply - 1)) return this.goLive();
    this.playback.seek(ply);
    this.update({ following: false });
  }

  toggle() {
    this.#endLine();
    this.state.following = false;
    this.playback.toggle();
  }

  /** Keeps the position that is on the board there, whatever playback or the game was about to do. */
  hold() {
    const { shown, now, following } = this.state;
    this.playback.pause();
    this.playback.standAt(shown);
    this.update({ following: following && !now.playing });
  }

  /** The line that is being tried, or a new one from the position on the board. */
  tryLine() {
    const { state, liveBoard, root } = this;
    if (state.line) return state.line;
    this.hold();
    const line = new Line(state.now.id, state.shown, child(this.signal), (step, backwards) => {
      liveBoard.board.show(line.frame.cells, step, backwards);
      if (!backwards) flashGain(root, step.gained);
      speak(root, state.now, line.frame, step, backwards);
      this.render();
    });
    this.update({ line, following: false });
    part(root, "position").scrollIntoView({ block: "nearest" });
    return line;
  }

  #endLine() {
    const { line, shown } = this.state;
    if (!line) return;
    line.end();
    this.state.line = undefined;
    this.liveBoard.board.show(shown.cells);
  }

  #keepTime() {
    const { state, signal } = this;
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
    signal.addEventListener("abort", () => this.playback.pause());
    every(TIMELINE_MS, signal, () => {
      state.splits.refreshTimeline(state.now);
      if (this.#notesAreStale) state.notes.fetch();
      this.#notesAreStale = false;
    });
  }

  keepAddress() {
    const { state } = this;
    const atPly = () => `g/${state.now.id}/${state.shown.ply}`;
    // The address that opened a live game stays until the watcher leaves the live position.
    let route = state.following ? "" : atPly();
    every(ADDRESS_MS, this.signal, () => {
      if (state.following && !route) return;
      const wanted = state.following && state.now.playing ? `g/${state.now.id}?watch` : atPly();
      if (wanted !== route) rename(wanted);
      route = wanted;
    });
  }
}
