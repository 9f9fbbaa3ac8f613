// Playing my own game.

import { get, send } from "../api.js";
import { topOf } from "../board.js";
import { chooseGame } from "../dialogs/new-game.js";
import { openShare } from "../dialogs/share.js";
import { attempt, button, every, fill, onClick, part } from "../dom.js";
import { keepIfEarly, moveOf, onKey, onSwipe, takeEarlyMoves } from "../input.js";
import { Live } from "../live.js";
import { go, reload } from "../router.js";
import { remembers } from "../storage.js";
import { duration, number, t } from "../words.js";
import { Notices } from "./notices.js";
import { canWin, previousGames, startGame } from "./start.js";
import { GameView } from "./view.js";

/** The clock stops this long after the last move, so a game left open does not count the night. */
const LONGEST_PAUSE_MS = 120_000;

/** For how many moves the win, and the way back to the previous game, stay in view. */
const NOTICE_MOVES = 30;

/** @type {Record<string, string>} */
const KEYS = {
  KeyU: "undo",
  Undo: "undo",
  KeyR: "redo",
  Redo: "redo",
  KeyT: "hint",
  KeyN: "again",
  KeyP: "replay",
};

/** @param {Visit} visit @param {Game} game */
export function playScreen({ signal, show }, game) {
  const view = new GameView(game, "play");
  const notices = new Notices(part(view.root, "notices"));
  /** @type {Position & {redo?: number, time: number}} */
  let now = game;
  /** @type {Advice | undefined} */
  let advice;
  /** The ply at which 2048 was made, until the player has gone on. */
  let wonAt = -Infinity;
  /** When the player last moved; 0 until they do, so that the clock waits for them. */
  let movedAt = 0;
  let [best, watchers, starting] = [0, 0, false];

  const pause = () =>
    movedAt && !now.over ? Math.min(performance.now() - movedAt, LONGEST_PAUSE_MS) : 0;
  const live = Live.open(game.id, true, signal, (message) => {
    if (message?.t === "frame") {
      if (message.won && !now.won) wonAt = message.ply;
      view.show(message, message, message.undo);
      view.speak(message, message, message.undo);
      movedAt = performance.now();
    } else if (message?.t === "state") {
      view.show(message);
    } else if (message?.t === "blocked") {
      fill(view.root, { speech: t("sayBlocked") });
    }
    if (message?.t === "frame" || message?.t === "state") now = message;
    if (message?.t === "presence" || message?.t === "state") watchers = message.watchers;
    update();
  });

  /** @param {Command} command */
  function command(command) {
    if (starting) return;
    const paths = command.t === "move" && live.pathsOf(command.dir);
    if (!live.send(command)) return update();
    if (paths) view.board.lead(paths);
    showSaved();
  }

  /** @param {Dir} dir */
  function move(dir) {
    if (keepIfEarly(dir)) return;
    const ms = Math.round(pause());
    // Moves that outrun their frames must not each count the same pause.
    if (live.unsaved.length > 0 || !movedAt) movedAt = performance.now();
    command({ t: "move", dir, ms });
  }

  /** @returns {import("./notices.js").Notice} */
  function notice() {
    if (live.status === "gone")
      return { kind: "trouble", text: t("gone"), buttons: { again: "startNewGame" } };
    if (live.status === "offline")
      return {
        kind: "trouble",
        text: t(live.trouble === "storage" ? "cannotSave" : "connectionLost"),
      };
    if (live.isFull) return { kind: "trouble", text: t("cannotSave") };
    if (!live.playing)
      return { kind: "trouble", text: t("takenOver"), buttons: { takeBack: "takeBack" } };
    if (now.over) {
      const text = t(!now.won ? "gameOver" : game.rules === "sprint" ? "sprintWon" : "wonAndOver");
      return {
        kind: now.won ? "won" : "over",
        text,
        buttons: {
          ...(now.ply > 0 && { undo: "undoMove", replay: "replay" }),
          again: "startNewGame",
        },
      };
    }
    if (advice) {
      const expected =
        advice.expected === undefined ? "" : t("expected", Math.round(advice.expected));
      return { kind: "info", text: t("advice", t(advice.best), t(advice.method) + expected) };
    }
    if (now.won && now.ply < wonAt + NOTICE_MOVES)
      return { kind: "won", text: t("youWon"), buttons: { keepGoing: "keepGoing" } };
    if (live.trouble === "too_large") return { kind: "trouble", text: t("tooLong") };
    if (previousGames.has(game.id) && now.ply < NOTICE_MOVES)
      return { kind: "info", text: t("newGameStarted"), buttons: { previous: "previousGame" } };
    if (!remembers) return { kind: "trouble", text: t("forgetful") };
    return { kind: "tip", text: now.ply < NOTICE_MOVES ? t("howToPlay") : "" };
  }

  function showSaved() {
    const state =
      live.status === "offline" || live.status === "gone"
        ? "offline"
        : live.unsaved.length > 0
          ? "saving"
          : "saved";
    part(view.root, "saved").dataset.state = state;
    fill(view.root, { saved: t(state), time: duration(now.time + pause()) });
  }

  function update() {
    if (advice?.cells !== now.cells) advice = undefined;
    if (game.origin === "standard") best = Math.max(best, now.score);
    view.board.point(advice?.best);
    notices.show(notice());
    const nextTile = Math.max(2048, 2 * 2 ** topOf(now.cells));
    const goal = canWin(game) ? t(`${game.rules}Goal`, String(nextTile)) : t("smallGoal");
    fill(view.root, {
      subtitle: game.origin === "standard" ? goal : t(game.origin),
      best: number(best),
      moves: t("moves", now.ply),
      watchers: watchers ? t("watching", watchers) : "",
    });
    for (const [name, possible] of Object.entries({
      undo: now.ply,
      redo: now.redo,
      hint: !now.over,
    })) {
      button(part(view.root, "tools"), name).ariaDisabled = String(!possible || !live.playing);
    }
    showSaved();
  }

  /** @type {Record<string, () => unknown>} */
  const actions = {
    undo: () => command({ t: "undo" }),
    redo: () => command({ t: "redo" }),
    async hint() {
      if (now.over || !live.playing) return;
      advice = await send("POST", `games/${game.id}/hint`);
      update();
    },
    replay: () => go(`g/${game.id}/${now.ply}`),
    share: () => openShare(game.id),
    choose: () => chooseGame(game),
    async again() {
      if (starting || notices.isGuarded()) return;
      starting = true;
      await startGame(game, { rules: game.rules, size: game.size }).catch((error) => {
        starting = false;
        throw error;
      });
    },
    previous: () => go(`g/${previousGames.get(game.id)}`),
    takeBack: reload,
    keepGoing() {
      wonAt = -Infinity;
      update();
    },
  };

  const early = takeEarlyMoves();
  part(view.root, "bestBox").hidden = false;
  view.show(game);
  update();
  show(view.root, "play");
  view.board.grid.focus();
  early.forEach(move);
  onClick(view.root, actions);
  onSwipe(view.root, signal, move);
  onKey(signal, (code, event) => {
    const [dir, action] = [moveOf(event), KEYS[code]];
    const repeats = action === "undo" || action === "redo";
    if (dir) move(dir);
    else if (action && (repeats || !event.repeat)) attempt(actions[action]);
    return dir || action;
  });
  every(250, signal, showSaved);
  attempt(async () => {
    /** @type {Stats[]} */
    const stats = await get("stats", signal);
    best = Math.max(
      best,
      stats.find(({ rules, size }) => rules === game.rules && size === game.size)?.best ?? 0,
    );
    update();
  });
}
