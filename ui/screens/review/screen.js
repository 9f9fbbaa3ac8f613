// Watching a game live, scrubbing through it, and trying other moves. All are one screen: a watcher
// may drag back.

import { inBackground, report, toast } from "../../core/actions.js";
import { get, Refused } from "../../core/api.js";
import { child, every, part, sleep } from "../../core/dom.js";
import { follow } from "../../core/live/channel.js";
import { message, rename, showFailure } from "../../core/router.js";
import { Screen } from "../../core/screen.js";
import { recall } from "../../core/storage.js";
import { t } from "../../core/words.js";
import { Clock } from "../../parts/clock.js";
import { Frames } from "../../parts/frames.js";
import { flashGain, speak } from "../../parts/game.js";
import { habitOf } from "../../parts/habit.js";
import { Playback } from "../../parts/playback.js";
import { Splits } from "../../parts/splits.js";
import { isInView, Timing, wasPlayedLast } from "../../parts/timing.js";
import { actionsOf } from "./actions.js";
import { Adviser, draftAnalysis, SETTLE_MS, storedAnalysis } from "./analysis.js";
import { inputOf, listen } from "./controls.js";
import { Line } from "./line.js";
import { Notes } from "./notes.js";
import { gradedAt, isWatched, mayAdvise, positionOf } from "./position.js";
import { buildReview, render, windowTitle } from "./view.js";

/** Older WebKit refuses more than 100 changes of address in 30 seconds. This rate leaves some for links. */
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
  if (first) frames.prepare(game);
  const screen = new ReviewScreen(visit, game, frames, first);
  if (addressed) screen.keepAddress();
}

/** Follows whichever game one player is playing. @param {Visit} visit @param {string} channel */
export async function openChannel(visit, channel) {
  // A socket would wait in silence for a server that is down. This request fails, and is reported.
  await get(`channels/${encodeURIComponent(channel)}`, visit.signal);
  follow(channel, visit.signal, {
    show(game, signal) {
      if (game) open({ ...visit, signal }, game, { addressed: false });
      else visit.show(message(t("waiting"), t("waitingAbout")), { tab: "watch" });
    },
    fail: (error) => showFailure(visit, error),
  });
}

/** @extends {Screen<ReturnType<typeof buildReview>, ReviewState>} */
export class ReviewScreen extends Screen {
  /** Set once the player has undone moves, after which a new move may bring a note back. */
  #wasRewritten = false;
  #notesAreStale = false;
  /** Whether the board was following a live game when the present line began. */
  #lineLeftLive = false;

  /** @param {Visit} visit @param {Game} game @param {Frames} frames @param {ReplayFrame} [first] */
  constructor(visit, game, frames, first) {
    const { signal } = visit;
    const view = buildReview(game, signal, {
      game: game.id,
      onReach: () => frames.prepare(this.state.now),
      onSeek: (ply) => this.seek(ply),
    });
    const { liveBoard } = view;
    const changed = () => this.update();
    /** @type {ReviewState} */
    const state = {
      wanted: first?.ply ?? game.ply,
      momentAt: visit.query.has("habit") ? first?.ply : undefined,
      findings: draftAnalysis(game),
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
      timing:
        first && game.rights.play && wasPlayedLast(game.id) && recall("paused") !== game.id
          ? new Timing(game, signal)
          : undefined,
    };
    super(visit, view, state, render);
    this.frames = frames;
    this.playback = new Playback({
      length: () => this.state.now.ply,
      frame: (ply, playing) => frames.at(ply, playing),
      show: (frame, step, backwards) => this.arrive(frame, step, backwards),
      onPlaying: (running) => this.update({ running }),
      onError: (error) => {
        this.update();
        // An undo may take away the ply that was asked for. Its frame then moves the board.
        if (!(error instanceof Refused && error.code === "bad_request")) report(error);
      },
    });
    /** The right to analyse a game changes when the game ends. */
    this.refreshRights = inBackground(signal, async (own) => {
      const { rights } = /** @type {Game} */ (await get(`games/${game.id}`, own));
      this.amend({ rights });
      this.findHabit();
    });
    /** Fetches the next frame, which tells the move that the game made from this position. */
    this.lookAhead = inBackground(signal, async (own) => {
      await sleep(SETTLE_MS);
      const { shown, now, running } = this.state;
      if (own.aborted || running || shown.ply >= now.ply) return;
      await frames.at(shown.ply + 1, false);
      this.update();
    });
    this.lookAhead();
    this.findHabit = inBackground(signal, async (own) => {
      const { id, over, rights, origin } = this.state.now;
      if (over && rights.analyse && origin !== "bot")
        this.update({ habit: await habitOf(id, own) });
    });
    this.findHabit();
    if (game.ply > 0 && game.rights.analyse) this.#openStoredAnalysis();

    this.playback.standAt(this.state.shown);
    liveBoard.board.show(this.state.shown.cells);
    const tab = game.mine && game.origin !== "bot" ? undefined : "watch";
    this.show({ tab, title: windowTitle(game), ...inputOf(this) }, actionsOf(this));
    if (first && game.rights.fork && Line.isKept(game.id, first)) this.tryLine();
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
    this.view.liveBoard.board.grid.focus({ preventScroll: true });
  }

  /** Changes what no frame carries, such as the title or the rights. @param {Partial<Game>} changes */
  amend(changes) {
    this.view.liveBoard.now = { ...this.view.liveBoard.now, ...changes };
    this.update({ now: this.view.liveBoard.now });
  }

  /** Runs my clock, and asks the coach about a position that stands still. */
  react() {
    const { state } = this;
    const { shown, following, running, now, timing, line } = state;
    timing?.update(now, !now.over && !now.playing && isInView(), []);
    const position = positionOf(state);
    const isMoving = running || (following && now.playing);
    const asks = mayAdvise(state) && !isMoving && !position.over && !gradedAt(state);
    state.adviser.lookAt(asks ? position.cells : undefined);
    state.played = line?.dirs.length ? undefined : this.frames.known(shown.ply + 1)?.dir;
    state.wanted = this.playback.ply;
    if (state.momentAt !== shown.ply) state.momentAt = undefined;
    this.view.liveBoard.following = following;
  }

  /** @param {Change} change */
  hear(change) {
    const [{ state, playback }, { now }] = [this, this.view.liveBoard];
    const { message, before, step, rewritten } = change;
    state.now = now;
    state.clock.follow(change, now, state.live.status === "online");
    state.splits.hear(change, now);
    if (now.over !== before.over) this.refreshRights();
    if (message?.t === "frame") state.undone = message.undo;
    if (rewritten) this.#forgetMoves(Boolean(step));
    this.#notesAreStale ||= this.#wasRewritten && now.ply !== before.ply;
    if (state.following) {
      // Only a move or a rewrite changes `shown`: after other messages, `now` may lack its last step.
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
    this.update();
  }

  /** After an undo, drops what was cached about the moves. @param {boolean} onlyTheLast */
  #forgetMoves(onlyTheLast) {
    const { line, now, notes } = this.state;
    this.#wasRewritten = true;
    this.frames.forget();
    this.actions?.cancel("analyse");
    this.state.findings = this.state.habit = undefined;
    if (line && (!onlyTheLast || now.ply < line.at)) {
      this.#endLine();
      toast(t("lineOvertaken"));
    }
    notes.cut(now.ply);
  }

  /** Shows a position that playback has reached. @param {ReplayFrame} frame @param {Step} [step] @param {boolean} [backwards] */
  arrive(frame, step, backwards) {
    const { now, running } = this.state;
    this.view.liveBoard.board.show(frame.cells, step, backwards);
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
    this.view.liveBoard.board.show(now.cells);
    this.update({ following: true, shown: now });
  }

  /** @param {number} ply */
  seek(ply) {
    const { now, shown } = this.state;
    this.#endLine();
    this.state.momentAt = undefined;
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
    const { state, root } = this;
    const { liveBoard } = this.view;
    if (state.line) return state.line;
    this.#lineLeftLive = state.following && isWatched(state.now);
    this.hold();
    const line = new Line(state.now, state.shown, child(this.signal), (step, backwards) => {
      liveBoard.board.show(line.frame.cells, step, backwards);
      if (!backwards) flashGain(root, step.gained);
      speak(root, state.now, line.frame, step, backwards);
      this.update();
    });
    liveBoard.board.show(line.frame.cells);
    this.update({ line, following: false });
    part(root, "position").scrollIntoView({ block: "nearest" });
    return line;
  }

  /** Returns to where the line began: to the live game, or to its position. */
  leaveLine() {
    const { line } = this.state;
    if (line && this.#lineLeftLive) this.goLive();
    else if (line) this.seek(line.at);
  }

  #endLine() {
    const { line, shown } = this.state;
    if (!line) return;
    line.end();
    this.state.line = undefined;
    this.view.liveBoard.board.show(shown.cells);
  }

  #keepTime() {
    const { state, signal } = this;
    every(
      TICK_MS,
      signal,
      () => (state.timing || (state.following && state.clock.isRunning)) && this.update(),
    );
    const keepClock = () => {
      this.react();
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
    const keep = () => {
      if (state.following && !route) return;
      const wanted = state.following && isWatched(state.now) ? `g/${state.now.id}?watch` : atPly();
      if (wanted !== route) rename(wanted);
      route = wanted;
    };
    every(ADDRESS_MS, this.signal, keep);
    // A link may be followed right after a step, and Back must find that step.
    const beforeLink = (/** @type {Event} */ { target }) =>
      /** @type {Element} */ (target).closest("a") && keep();
    addEventListener("click", beforeLink, { signal: this.signal, capture: true });
  }
}
