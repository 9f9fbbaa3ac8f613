// Watching a game live, and scrubbing through it. Both are one screen: a watcher may drag back.

import { get, send } from "../api.js";
import { confirmed } from "../dialogs/dialog.js";
import { openExport } from "../dialogs/export.js";
import { openShare } from "../dialogs/share.js";
import { attempt, button, every, field, fill, find, onClick, part, report } from "../dom.js";
import { onKey } from "../input.js";
import { Live } from "../live.js";
import { PACES, Playback } from "../playback.js";
import { go, rename } from "../router.js";
import { recall } from "../storage.js";
import { duration, kindOf, number, playerOf, t } from "../words.js";
import { Coach } from "./analysis.js";
import { Frames } from "./frames.js";
import { isPlayable } from "./start.js";
import { drawTimeline } from "./timeline.js";
import { GameView } from "./view.js";

/** WebKit refuses more than ten changes of address a second. */
const ADDRESS_MS = 150;
const TIMELINE_MS = 1000;

/**
 * @param {Visit} visit
 * @param {Game} game
 * @param {{ply?: number, addressed: boolean}} options Without a ply it follows the live game.
 *   `addressed` makes the address follow the position.
 */
export function reviewScreen({ signal, show }, game, { ply, addressed }) {
  const view = new GameView(game, "review");
  const { panel } = view;
  const [slider, plyField, pace] = ["slider", "ply", "pace"].map((name) => field(panel, name));
  const [frames, coach] = [new Frames(game.id, signal), new Coach(view)];
  /** @type {ReplayFrame} The end of the log. */
  let end = game;
  /** @type {Presence} */
  let presence = { name: game.name, playing: false, watchers: 0 };
  /** @type {Split[]} */
  let splits = [];
  let [following, running, stale, dragging] = [ply === undefined, false, true, false];

  const playback = new Playback({
    length: () => end.ply,
    frame: (ply, playing) => frames.at(ply, playing),
    show: draw,
    onPlaying(playing) {
      running = playing;
      find(panel, "[data-do=toggle] use").setAttribute("href", playing ? "#pause" : "#play");
      button(panel, "toggle").ariaPressed = String(playing);
    },
    // An undo may take away the ply that was asked for. Its frame then moves the board.
    onError: (error) =>
      /** @type {{code?: string}} */ (error).code === "bad_request" || report(error),
  });

  const live = Live.open(game.id, false, signal, (message) => {
    if (message?.t === "presence" || message?.t === "state") presence = message;
    if (message?.t === "frame" || message?.t === "state") advance(message);
    update();
  });

  /** @param {State | Frame} message */
  function advance(message) {
    const step = message.t === "frame" ? message : undefined;
    // A watcher that fell behind has skipped frames, and then draws without animating.
    const joined =
      step &&
      message.ply === end.ply + (step.undo ? -1 : 1) &&
      message.score === end.score + (step.undo ? -step.gained : step.gained);
    const rewritten = step
      ? step.undo || !joined
      : message.ply !== end.ply || message.cells !== end.cells;
    // An undo's step is the one that left this position, not the one that led to it.
    end = step?.undo ? { ...message, dir: undefined } : message;
    stale ||= rewritten || Boolean(step);
    if (rewritten) {
      frames.forget();
      coach.forget();
    }
    if (following) {
      playback.standAt(end);
      draw(end, joined ? step : undefined, step?.undo);
      if (step?.undo) fill(panel, { lastMove: t("undone") });
    } else if (rewritten) {
      playback.refresh();
    }
  }

  /** @param {ReplayFrame} frame @param {Step} [step] @param {boolean} [backwards] */
  function draw(frame, step, backwards) {
    view.show(frame, step, backwards);
    if (!running && (!following || game.origin !== "bot")) view.speak(frame, step, backwards);
    const ending = frame.over && t(frame.won ? "won" : "over");
    fill(panel, {
      lastMove: [frame.dir && t(frame.dir), frame.time && duration(frame.time), ending]
        .filter(Boolean)
        .join(" · "),
    });
    button(panel, "fork").toggleAttribute("disabled", frame.over);
    coach.show(frame.ply);
    update();
  }

  function update() {
    slider.max = plyField.max = String(end.ply);
    slider.value = String(playback.ply);
    if (document.activeElement !== plyField) plyField.value = slider.value;
    const status =
      live.status === "offline" || live.status === "gone"
        ? live.status
        : presence.playing
          ? "playingNow"
          : !end.over && !game.recorded && !game.mine && "away";
    const labels = [
      status && t(status),
      kindOf(game),
      !["standard", "bot"].includes(game.origin) && t(game.origin),
    ];
    fill(view.root, {
      title: playerOf(game, presence.name),
      subtitle: labels.filter(Boolean).join(" · "),
      length: `/ ${number(end.ply)}`,
    });
    const liveButton = button(panel, "live");
    liveButton.hidden = !presence.playing && (end.over || game.recorded || game.mine);
    liveButton.ariaPressed = String(following);
    liveButton.classList.toggle("primary", !following);
    button(panel, "resume").hidden = !isPlayable(game) || presence.playing;
    button(panel, "analyse").hidden =
      end.ply === 0 || !(game.mine || end.over || game.recorded || game.origin === "bot");
  }

  /** @param {number} ply */
  function seek(ply) {
    following = false;
    return playback.seek(ply);
  }

  /** @param {number} ply */
  function seekVerdict(ply) {
    part(panel, "verdict").scrollIntoView({ block: "nearest" });
    return seek(ply);
  }

  async function refreshTimeline() {
    if (!stale) return;
    stale = false;
    /** @type {Timeline} */
    const timeline = await get(`games/${game.id}/timeline`, signal).catch((error) => {
      stale = true;
      throw error;
    });
    stale ||= timeline.scores.at(-1)?.[1] !== end.score;
    splits = timeline.splits;
    drawTimeline(panel, timeline, seek);
    coach.mark(end.ply);
  }

  const actions = {
    first: () => seek(0),
    back: () => seek(playback.ply - 1),
    next: () => seek(playback.ply + 1),
    last: () => seek(end.ply),
    toggle() {
      following = false;
      return playback.toggle();
    },
    live() {
      playback.pause();
      following = true;
      playback.standAt(end);
      draw(end);
    },
    resume: () => go(`g/${game.id}`),
    async fork() {
      /** @type {Game} */
      const fork = await send("POST", `games/${game.id}/forks`, {
        at: playback.ply,
        name: recall("name"),
      });
      await go(`g/${fork.id}`);
    },
    async analyse() {
      if (
        isPlayable(game) &&
        game.origin === "standard" &&
        !end.over &&
        !(await confirmed(t("analyseInPlay")))
      )
        return;
      panel.scrollTo(0, 0);
      await coach.analyse(game.id);
      coach.show(playback.ply);
    },
    cancel: () => coach.forget(),
    mistake: () => seekVerdict(coach.nextMistake(playback.ply)),
    turn: () => seekVerdict((coach.analysis?.turning_point ?? 1) - 1),
    export: () => openExport(game.id, playback.ply, end.ply),
    share: () =>
      openShare(game.id, following || playback.ply === end.ply ? undefined : playback.ply),
  };

  pace.append(...PACES.map((rate) => new Option(t("perSecond", rate), String(rate))));
  pace.onchange = () => {
    playback.pace = Number(pace.value) || 0;
  };
  // A pointer cannot tell one move of a long game from the next, but a key or a screen reader can.
  slider.oninput = () => seek(dragging ? frames.snap(slider.valueAsNumber) : slider.valueAsNumber);
  slider.onpointerenter = () => frames.prepare(end.ply);
  for (const type of ["pointerdown", "pointerup", "pointercancel"]) {
    slider.addEventListener(type, () => {
      dragging = type === "pointerdown";
    });
  }
  plyField.onchange = () => seek(Math.round(plyField.valueAsNumber || 0));
  onClick(panel, actions);
  onKey(signal, (code, { target }) => {
    if (code === "Space" && target instanceof HTMLButtonElement) return false;
    if (code === "PageUp")
      return seek(splits.findLast((split) => split.ply < playback.ply)?.ply ?? 0);
    if (code === "PageDown")
      return seek(splits.find((split) => split.ply > playback.ply)?.ply ?? end.ply);
    if (code === "KeyM") return actions.mistake();
    if (code === "KeyP" && isPlayable(game)) return actions.resume();
    const pressed = playback.press(code);
    following &&= !pressed;
    return pressed;
  });
  signal.addEventListener("abort", () => {
    playback.pause();
    coach.forget();
  });

  view.show(game);
  button(panel, "fork").toggleAttribute("disabled", game.over);
  if (ply === undefined) playback.standAt(end);
  else seek(ply);
  update();
  show(view.root, game.mine && game.origin !== "bot" ? undefined : "watch");
  view.board.grid.focus();
  attempt(refreshTimeline);
  every(TIMELINE_MS, signal, refreshTimeline);
  let route = following ? "" : `g/${game.id}/${ply}`;
  every(ADDRESS_MS, signal, () => {
    const wanted = following ? route && `g/${game.id}?watch` : `g/${game.id}/${playback.ply}`;
    if (addressed && wanted !== route) rename(wanted);
    route = wanted;
  });
}
