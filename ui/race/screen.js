// One race, from the waiting room to the podium, for its entrants and its spectators alike.

import { Actions, inBackground } from "../actions.js";
import { get, request, send } from "../api.js";
import { topOf } from "../board.js";
import { confirmed, copy, frame, openDialog } from "../dialogs/dialog.js";
import { button, every, field, find, part } from "../dom.js";
import { LiveBoard } from "../game/live-board.js";
import { speak } from "../game/view.js";
import { DIRS, moveOf, onKey, onSwipe } from "../input.js";
import { html } from "../markup.js";
import { chime } from "../play/sounds.js";
import "../play/view.js"; // For its styles.
import { go, reload } from "../router.js";
import { recall, remember } from "../storage.js";
import { joined, t } from "../words.js";
import { Feed } from "./feed.js";
import { showInvite } from "./invite.js";
import { myRow, nameOf } from "./labels.js";
import { fetchLogs } from "./logs.js";
import { canMove, largeRow, PAGE, RaceView } from "./view.js";

const TICK_MS = 100;

/** @param {Visit} visit @param {string} id */
export async function open(visit, id) {
  /** @type {Race} */
  const race = await get(`races/${encodeURIComponent(id)}`, visit.signal);
  visit.signal.throwIfAborted();
  new RaceScreen(visit, race);
}

/** @param {Visit} visit @param {string} [date] Today, without one. */
export async function openDaily(visit, date) {
  /** @type {Race} */
  const race = await get(date ? `daily?${new URLSearchParams({ date })}` : "daily", visit.signal);
  visit.signal.throwIfAborted();
  new RaceScreen(visit, race);
}

class RaceScreen {
  /** @param {Visit} visit @param {Race} race */
  constructor({ signal, show }, race) {
    this.signal = signal;
    this.path = `races/${race.id}`;
    this.view = new RaceView(race);
    /** @type {RaceState} */
    this.state = { feed: new Feed(race, signal, () => this.hear()) };
    /** The race as it was when it was last heard of. */
    this.before = race;
    this.actions = new Actions(this.view.root, signal, this.actionTable());
    this.fetchMyGame = inBackground(signal, async (own) => {
      const id = myRow(this.state.feed.race)?.game;
      if (id && !this.state.mine) this.play(await get(`games/${id}`, own));
    });
    this.fetchStreak = inBackground(signal, async (own) => {
      if (!race.date) return;
      const { streak } = /** @type {Api.Daily} */ (
        await get(`daily?date=${race.date}&limit=1`, own)
      );
      this.update({ streak });
    });
    inBackground(signal, async (own) => {
      if (race.to_beat)
        this.update({ pace: /** @type {Api.Pace} */ (await get(`${this.path}/pace`, own)).scores });
    })();
    this.fetchMyGame();
    this.fetchStreak();
    this.update({});
    show(this.view.root, { tab: "race", actions: this.actions });
    if (race.state === "waiting")
      showInvite(part(this.view.root, "invite"), race.id, false, signal);
    this.listen();
  }

  /** @param {Partial<RaceState>} changes */
  update(changes) {
    this.view.render(Object.assign(this.state, changes));
  }

  hear() {
    const [before, { race }] = [this.before, this.state.feed];
    const [was, mine] = [myRow(before), myRow(race)];
    this.before = race;
    if (mine && !was) this.fetchMyGame();
    if (mine?.ply && !was?.ply) this.fetchStreak();
    if (race.rematch && !before.rematch) this.actions.run("follow");
    // A list that was scrolled would hide the countdown's news, or the podium.
    if (race.state !== before.state) find(this.view.root, ".panel").scrollTo(0, 0);
    this.update({});
  }

  /** @param {Game} game */
  play(game) {
    if (this.state.mine) return;
    const { root } = this.view;
    const mine = new LiveBoard(part(root, "myStage"), game, t("board"));
    const role = this.state.feed.phase === "finished" ? "preview" : "player";
    mine.connect(role, this.signal, ({ step }) => {
      if (step) speak(root, mine.now, mine.now, step);
      if (step && recall("sounds")) chime(step, false);
      this.update({});
    });
    this.update({ mine });
  }

  /** @param {Dir} dir */
  move(dir) {
    const { mine } = this.state;
    if (!mine?.live || !canMove(this.state)) return;
    const paths = mine.live.paths?.[dir];
    // The server times a race's moves itself.
    if (mine.live.send({ t: "move", dir, ms: 0 }) && paths) mine.board.lead(paths);
  }

  listen() {
    const { state, signal, actions } = this;
    const { root } = this.view;
    onSwipe(part(root, "arena"), signal, (dir) => this.move(dir));
    onKey(signal, (_, event) => {
      const dir = canMove(state) && moveOf(event);
      if (dir) this.move(dir);
      return dir;
    });
    let phase = state.feed.phase;
    every(TICK_MS, signal, () => {
      // The focus may still be in a field, which would take the keys.
      if (phase !== state.feed.phase && canMove(state)) state.mine?.board.grid.focus();
      phase = state.feed.phase;
      if (phase === "countdown" || phase === "running") this.update({});
    });
    part(root, "entry").onsubmit = (event) => {
      event.preventDefault();
      actions.run("enter");
    };
    part(root, "standings").onclick = (event) => {
      const target = /** @type {HTMLElement} */ (event.target);
      this.pressed = target.closest("li")?.dataset.entrant;
      if (target.closest("[data-part=remove]")) actions.run("remove");
      else this.update({ picked: this.pressed });
    };
    const [slider, by] = [field(root, "slider"), field(root, "by")];
    by.onchange = () => this.update({ scrub: undefined });
    slider.oninput = () => {
      const scrub = { by: /** @type {"time" | "ply"} */ (by.value), at: slider.valueAsNumber };
      this.update({ scrub: slider.value === slider.max ? undefined : scrub });
      if (!state.logs) actions.run("logs");
    };
  }

  /** @param {number} by @param {AbortSignal} signal */
  async turn(by, signal) {
    const offset = (this.state.page?.offset ?? 0) + by;
    /** @type {Race} */
    const { standings } = await get(`${this.path}?offset=${offset}&limit=${PAGE}`, signal);
    this.update({
      page: offset ? { offset, rows: standings } : undefined,
      logs: undefined,
      scrub: undefined,
    });
  }

  /** Enters the rematch, if I was in this race, and goes there. @param {string} id @param {AbortSignal} signal */
  async follow(id, signal) {
    const mine = myRow(this.state.feed.race);
    // If it is too late to enter, the rematch can still be watched.
    if (mine)
      await send("POST", `races/${id}/entries`, { name: mine.name }, signal).catch(() => {});
    signal.throwIfAborted();
    go(`r/${id}`);
  }

  /** @returns {Record<string, import("../actions.js").Action>} */
  actionTable() {
    const { state, path } = this;
    const { root } = this.view;
    const post = (/** @type {string} */ deed, /** @type {AbortSignal} */ signal, body = {}) =>
      send("POST", `${path}/${deed}`, body, signal);
    return {
      ...Object.fromEntries(DIRS.map((dir) => [dir, () => this.move(dir)])),
      enter: async (signal) => {
        const name = field(root, "name").value.trim();
        remember("name", name);
        this.play(/** @type {Game} */ (await post("entries", signal, { name })));
        field(root, "name").blur();
      },
      start: (signal) => post("start", signal),
      addBot: (signal) => post("bots", signal, { strength: field(root, "strength").value }),
      resign: async (signal) =>
        (await confirmed(t("giveUpAbout"), "giveUp")) && post("resign", signal),
      finish: async (signal) =>
        (await confirmed(t("finishAbout"), "finishRace")) && post("finish", signal),
      remove: async (signal) => {
        const row = (state.page?.rows ?? state.feed.race.standings).find(
          ({ entrant }) => entrant === this.pressed,
        );
        if (!row || !(await confirmed(t("removeAbout", nameOf(row)), "remove"))) return;
        await request(`${path}/entries/${row.entrant}`, { method: "DELETE", signal });
        if (state.page) await this.turn(0, signal);
      },
      // The socket then tells everyone of the new race, the host too.
      rematch: (signal) => post("rematch", signal),
      follow: (signal) => state.feed.race.rematch && this.follow(state.feed.race.rematch, signal),
      previous: (signal) => this.turn(-PAGE, signal),
      next: (signal) => this.turn(PAGE, signal),
      logs: async (signal) =>
        this.update({
          logs: await fetchLogs(state.page?.rows ?? state.feed.race.standings, signal),
        }),
      replay() {
        const row = largeRow(state);
        if (row?.game) go(`g/${row.game}/${row.ply}`);
      },
      share() {
        const { dialog, signal } = openDialog(
          frame(t("share"), html`<div data-part="links"></div>`),
        );
        dialog.classList.add("wide");
        showInvite(part(dialog, "links"), state.feed.race.id, true, signal);
      },
      copyResult() {
        const { race } = state.feed;
        const { score = 0, cells = "0", rank = 0 } = myRow(race) ?? {};
        const result = t(
          "result",
          race.date ?? "",
          score,
          `${2 ** topOf(cells)}`,
          rank,
          race.entrants,
        );
        field(root, "result").value = joined(result, state.streak && t("streak", state.streak));
        return copy(field(root, "result"), button(root, "copyResult"), "copyResult");
      },
      takeBack: reload,
    };
  }
}
