// What a player can ask of the replay screen.

import { report, toast } from "../../core/actions.js";
import { isAway, Problem, send } from "../../core/api.js";
import { field, find, part } from "../../core/dom.js";
import { onEnter } from "../../core/input.js";
import { load } from "../../core/load.js";
import { html } from "../../core/markup.js";
import { go } from "../../core/router.js";
import { recall } from "../../core/storage.js";
import { t } from "../../core/words.js";
import { watchBot } from "../../parts/bot.js";
import { advise } from "../../parts/chances.js";
import { showMe } from "../../parts/reasons.js";
import { analyse } from "./analysis.js";
import { adviceIsHint, coachingAt, gradedAt, isWatched, mayAdvise, slipAt } from "./position.js";
import { windowTitle } from "./view.js";

const MAX_TITLE_CHARS = 80;

/** @typedef {import("./screen.js").ReviewScreen} Screen */
/** @typedef {Record<string, Action>} ActionsByName */

/** @param {Screen} screen @returns {ActionsByName} */
export const actionsOf = (screen) => ({
  ...moving(screen),
  ...analysing(screen),
  ...trying(screen),
  ...writing(screen),
  ...leaving(screen),
});

/** @param {Screen} screen @returns {ActionsByName} */
function moving(screen) {
  const { state, playback } = screen;
  const { timeline } = screen.view;
  const before = (/** @type {{ply: number}[]} */ marks) =>
    marks.findLast(({ ply }) => ply < playback.ply)?.ply;
  const after = (/** @type {{ply: number}[]} */ marks) =>
    marks.find(({ ply }) => ply > playback.ply)?.ply;
  return {
    seek: (_, ply) => screen.seek(Number(ply)),
    list: (_, /** @type {ReviewList} */ list) => screen.update({ list }),
    first: () => screen.seek(0),
    back: () => screen.seek(playback.ply - 1),
    next: () => screen.seek(playback.ply + 1),
    last: () => screen.seek(state.now.ply),
    live: () => screen.goLive(),
    lastSplit: () => screen.seek(before(state.splits.list) ?? 0),
    nextSplit: () => screen.seek(after(state.splits.list) ?? state.now.ply),
    lastNote: () => screen.seek(before(state.notes.list) ?? playback.ply),
    nextNote: () => screen.seek(after(state.notes.list) ?? playback.ply),
    toggle: () => screen.toggle(),
    closer: () => timeline.zoom(1),
    farther: () => timeline.zoom(-1),
  };
}

/** @param {Screen} screen @returns {ActionsByName} */
function analysing(screen) {
  const { state, playback, root } = screen;
  /** Where M was pressed before there was an analysis. @type {{at: number, backwards: boolean} | undefined} */
  let asked;

  /** Goes to the position before a move. @param {number} ply */
  const seekMove = (ply) => {
    screen.seek(ply - 1);
    find(root, ".panel").scrollTop = part(root, "position").offsetTop;
  };
  const toMistake = (/** @type {boolean} */ backwards) => {
    const mistake = state.findings?.mistakeFrom(playback.ply, backwards);
    if (mistake) return seekMove(mistake.ply);
    if (state.findings && !state.progress) return void toast(t("noMistakes"));
    if (state.now.ply === 0) return;
    if (!state.now.rights.analyse) throw new Problem("cannotAnalyse");
    asked = { at: playback.ply, backwards };
    screen.run("analyse");
  };
  const found = (/** @type {ReviewState["findings"]} */ findings) => {
    screen.update({ findings, ...(!state.findings && { list: undefined }) });
    if (asked?.at !== playback.ply || state.line || (state.progress && !findings?.mistakes.length))
      return;
    toMistake(asked.backwards);
    asked = undefined;
  };

  return {
    async analyse(signal) {
      const { rights } = state.now;
      try {
        if (rights.analysis_is_hint && rights.counts) {
          const { confirmed } = await load(import("../../parts/dialog.js"), signal);
          if (!(await confirmed(t("analyseInPlay"), "analyse"))) return;
        }
        screen.update({ progress: { done: 0, total: 0, graded: new Map() } });
        const [[from, to], { ply }] = [screen.view.timeline.stretch, state.shown];
        const inView = ply >= from && ply <= to ? ply : Math.round((from + to) / 2);
        const findings = await analyse(state.now, inView, signal, (progress, draft) => {
          screen.update({ progress });
          if (draft) found(draft);
        });
        state.progress = undefined;
        found(findings);
      } finally {
        asked = undefined;
        screen.update({ progress: undefined });
      }
    },
    cancel: () => screen.actions?.cancel("analyse"),
    showMe: (signal) => showMe(slipAt(state), signal),
    toMove: (_, ply) => seekMove(Number(ply)),
    mistake: () => toMistake(false),
    lastMistake: () => toMistake(true),
  };
}

/** @param {Screen} screen @returns {ActionsByName} */
function trying(screen) {
  const { state, signal } = screen;
  const line = () => {
    if (!state.now.rights.fork) throw new Problem("reason_in_race");
    if (!state.line && state.shown.over) throw new Problem("nothingToTry");
    return screen.tryLine();
  };
  /** @returns {Promise<Dir | undefined>} */
  const best = async () => {
    const { cells, over } = state.line?.frame ?? state.shown;
    const known = gradedAt(state) ?? state.adviser.advice;
    if (over || known) return known?.best;
    // The first answer will do, though the coach may go on to solve the board.
    const enough = new AbortController();
    signal.addEventListener("abort", () => enough.abort(), { signal: enough.signal });
    return new Promise((resolve, reject) =>
      advise({ ...state.now, cells }, enough.signal, ({ best }) => resolve(best)).catch(reject),
    ).finally(() => enough.abort());
  };
  return {
    // Moves are not awaited, since a busy action would drop the keys that follow it.
    move: (_, /** @type {Dir} */ dir) => void line().play(dir).catch(report),
    try: () => void line(),
    bestMove: () => void (mayAdvise(state) && line().play(best).catch(report)),
    takeBack: () => void state.line?.takeBack().catch(report),
    // A watcher may only mean to scroll, so a swipe starts no line in a game that is going on.
    swipe: (_, dir) => void ((state.line || !isWatched(state.now)) && screen.run("move", dir)),
    leave: () => screen.leaveLine(),
  };
}

/** @param {Screen} screen @returns {ActionsByName} */
function writing(screen) {
  const { state, root } = screen;
  const mayWrite = () => state.now.rights.edit && !state.line;
  return {
    bookmark() {
      const { notes, shown } = state;
      if (mayWrite()) notes.edit(shown.ply, { bookmark: !notes.at(shown.ply)?.bookmark });
    },
    note() {
      if (!mayWrite()) return;
      screen.update({ writing: state.shown.ply });
      field(root, "note").focus();
    },
    async retitle(signal) {
      const { frame, labelled, openDialog } = await load(import("../../parts/dialog.js"), signal);
      const input = html`<input name="title" maxlength="${MAX_TITLE_CHARS}" value="${state.now.title}" autocomplete="off">`;
      const { form, values, actions } = openDialog(
        frame(t("retitle"), labelled("gameTitle", input), "save"),
        {
          async submit(signal) {
            /** @type {Game} */
            const { title } = await send("PATCH", `games/${state.now.id}`, values(), signal);
            screen.amend({ title });
            document.title = `${windowTitle(state.now)} · Tilefold`;
          },
        },
      );
      onEnter(form, () => actions.run("submit"));
      field(form, "title").select();
    },
  };
}

/** @param {Screen} screen @returns {ActionsByName} */
function leaving(screen) {
  const { state } = screen;
  const { id } = state.now;
  /** Counts a hint, asking first if that ends the unaided score. Says whether it did. @param {Word} why @param {AbortSignal} signal */
  const countHint = async (why, signal) => {
    if (state.now.undos + state.now.hints === 0) {
      const { confirmed } = await load(import("../../parts/dialog.js"), signal);
      if (!(await confirmed(t(why), "countAsHint"))) return false;
    }
    // The device would fetch the coach, for advice that nobody reads.
    if (isAway) await (await load(import("../../device/games.js"), signal)).countHint(id);
    else await send("POST", `games/${id}/hint`, {}, signal);
    return true;
  };
  /** The coach would advise on the new game's board, which is this game's. @param {object} from @param {AbortSignal} signal */
  const fork = async (from, signal) => {
    if (adviceIsHint(state) && !(await countHint("forkInPlay", signal))) return;
    /** @type {Game} */
    const game = await send("POST", `games/${id}/forks`, { ...from, name: recall("name") }, signal);
    state.line?.end();
    go(`g/${game.id}`);
  };
  /** Holds the game's position that a dialog is about, and gives its ply. A tried line stays as it is. */
  const stay = () => {
    if (!state.following) screen.hold();
    return state.shown.ply;
  };
  /** Opens a screen that shows the best move, which counts as a hint. @type {Action} */
  const studyAsHint = async (signal, route) => {
    if (await countHint("studyInPlay", signal)) go(route);
  };
  const zoomed = () => (screen.view.timeline.isZoomed ? screen.view.timeline.stretch : undefined);
  return {
    drawer(_, /** @type {ReviewDrawer | ""} */ name) {
      const drawer = (name !== state.drawer && name) || undefined;
      screen.update({ drawer });
      if (drawer) part(screen.root, drawer).scrollIntoView({ block: "nearest" });
    },
    resume: () => state.now.rights.play && void go(`g/${id}`),
    fork: (signal, ply) => fork({ at: Number(ply) }, signal),
    keep: async (signal) => state.line && fork(await state.line.asFork(), signal),
    setUpAsHint: studyAsHint,
    drillAsHint: studyAsHint,
    bot: (signal) => watchBot(signal),
    async clip(signal) {
      const ply = stay();
      await (await load(import("../../dialogs/clip.js"), signal)).open(
        signal,
        id,
        ply,
        zoomed(),
        coachingAt(state),
      );
    },
    async export(signal) {
      stay();
      (await load(import("../../dialogs/export.js"), signal)).open(state.now, state.shown.ply, {
        range: zoomed(),
        coaching: coachingAt(state),
      });
    },
    async share(signal) {
      const ply = stay();
      await (await load(import("../../dialogs/share.js"), signal)).open(
        signal,
        id,
        ply,
        ply < state.now.ply,
      );
    },
  };
}
