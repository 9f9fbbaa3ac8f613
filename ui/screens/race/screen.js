// One race, from the waiting room to the podium, for its entrants and its spectators alike.

import { inBackground } from "../../core/actions.js";
import { get, request, send } from "../../core/api.js";
import { topOf } from "../../core/cells.js";
import { button, every, field, find, part } from "../../core/dom.js";
import { load } from "../../core/load.js";
import { html } from "../../core/markup.js";
import { go, reload } from "../../core/router.js";
import { Screen } from "../../core/screen.js";
import { recall, remember } from "../../core/storage.js";
import { joined, t } from "../../core/words.js";
import { confirmed, copy, frame, openDialog } from "../../parts/dialog.js";
import { speak } from "../../parts/game.js";
import { LiveBoard } from "../../parts/live-board.js";
import { followRematch, isAgainstBots, listenTo, stopListening } from "../../parts/race-call.js";
import { Feed } from "../../parts/race-feed.js";
import { labelOf, myRow } from "../../parts/race-labels.js";
import { startRanked } from "../../parts/ranked.js";
import { chime } from "../../parts/sounds.js";
import { startGame } from "../../parts/start.js";
import { showInvite } from "./invite.js";
import { fetchLogs } from "./logs.js";
import { Moves } from "./moves.js";
import { canMove } from "./news.js";
import { buildRace, isInviting, largeRow, PAGE, render } from "./view.js";

const TICK_MS = 100;

/** @type {Keys} */
const KEYS = { Move: "move" };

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

/** @extends {Screen<ReturnType<typeof buildRace>, RaceState>} */
class RaceScreen extends Screen {
  /** @param {Visit} visit @param {Race} race */
  constructor(visit, race) {
    const { signal } = visit;
    const feed = new Feed(race, signal, () => this.hear());
    super(visit, buildRace(race), { feed, scrubBy: "time" }, render);
    this.path = `races/${race.id}`;
    /** The race as it was when it was last heard of. */
    this.before = race;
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
    this.fetchPlacings = inBackground(signal, async (own) => {
      const mine = myRow(this.state.feed.race);
      if (race.ranked && mine?.done)
        this.update({ placings: await get(`leaderboard/games/${mine.game}`, own) });
    });
    this.fetchMyGame();
    this.fetchStreak();
    this.fetchPlacings();
    if (race.live) stopListening();
    signal.addEventListener("abort", () => listenTo(feed.race));
    const keys = () => (canMove(this.state) ? KEYS : {});
    this.show(
      {
        tab: race.ranked && myRow(race) ? "play" : "race",
        keys,
        repeats: () => true,
        swipes: part(this.root, "arena"),
      },
      this.#actions(),
    );
    if (isInviting(race)) showInvite(part(this.root, "invite"), race.id, false, signal);
    this.listen();
  }

  hear() {
    if (this.state.feed.deleted) return void (this.before.host ? go("races") : reload());
    const [before, { race }] = [this.before, this.state.feed];
    const [was, mine] = [myRow(before), myRow(race)];
    this.before = race;
    if (mine && !was) this.fetchMyGame();
    if (mine?.ply && !was?.ply) this.fetchStreak();
    if (mine?.done && !was?.done) this.fetchPlacings();
    // Against bots, Rematch itself goes on, once the bots have entered.
    if (race.rematch && !before.rematch && !isAgainstBots(race)) this.run("follow");
    const { state } = this;
    state.missedStart ||= Boolean(!mine && race.starts_at && !before.starts_at);
    state.wasCutOff ||=
      race.state === "finished" && was?.done === false && !race.live && !race.ranked;
    // If the panel stayed scrolled, it would hide the countdown's news or the podium.
    if (race.state !== before.state) find(this.root, ".panel").scrollTo(0, 0);
    this.update();
  }

  /** @param {Game} game */
  play(game) {
    if (this.state.mine) return;
    const { root } = this;
    const mine = new LiveBoard(part(root, "myStage"), game, t("board"));
    const role = this.state.feed.phase === "finished" ? "preview" : "player";
    const moves = new Moves(mine);
    mine.connect(role, this.signal, ({ step, message }) => {
      moves.hear(message);
      if (step) speak(root, mine.now, mine.now, step);
      if (step && recall("sounds")) chime(step, false);
      this.update();
    });
    this.update({ mine, moves });
  }

  listen() {
    const { root, state, signal } = this;
    let phase = state.feed.phase;
    every(TICK_MS, signal, () => {
      // The focus may still be in a field, which would take the keys.
      if (phase !== state.feed.phase && canMove(state)) state.mine?.board.grid.focus();
      phase = state.feed.phase;
      if (phase === "countdown" || phase === "running") this.update();
    });
    part(root, "entry").onsubmit = (event) => {
      event.preventDefault();
      this.run("enter", field(root, "name").value.trim());
    };
    const [slider, by] = [field(root, "slider"), field(root, "by")];
    by.onchange = () =>
      this.update({ scrubBy: /** @type {RaceState["scrubBy"]} */ (by.value), scrubAt: undefined });
    slider.oninput = () => {
      this.update({ scrubAt: slider.value === slider.max ? undefined : slider.valueAsNumber });
      if (!state.logs) this.run("logs");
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
      scrubAt: undefined,
    });
  }

  /** @returns {Record<string, Action>} */
  #rankedActions() {
    const { state } = this;
    const { rules, size } = state.feed.race;
    return {
      pause: () => {
        this.update({ paused: !state.paused });
        if (state.paused) button(this.root, "pause").focus();
      },
      again: (signal) => startRanked({ rules, size }, signal),
      ordinary: (signal) => startGame({ rules, size }, undefined, signal),
      choose: async (signal) =>
        (await load(import("../../dialogs/new-game.js"), signal)).open({
          rules,
          size,
          ranked: true,
        }),
      takeOff: async (signal) => {
        if (!(await confirmed(t("takeOffAbout"), "takeOff"))) return;
        const game = myRow(state.feed.race)?.game;
        await request(`leaderboard/games/${game}`, { method: "DELETE", signal });
        this.fetchPlacings();
      },
    };
  }

  /** @returns {Record<string, Action>} */
  #actions() {
    const { root, state, path } = this;
    const post = (/** @type {string} */ deed, /** @type {AbortSignal} */ signal, body = {}) =>
      send("POST", `${path}/${deed}`, body, signal);
    return {
      ...this.#rankedActions(),
      move: (_, /** @type {Dir} */ dir) => canMove(state) && state.moves?.press(dir),
      pick: (_, picked) => this.update({ picked }),
      enter: async (signal, name) => {
        remember("name", name);
        this.play(/** @type {Game} */ (await post("entries", signal, { name })));
      },
      start: async (signal) =>
        (myRow(state.feed.race) || (await confirmed(t("startWithoutMe"), "startRace"))) &&
        post("start", signal),
      addBot: (signal) => post("bots", signal, { strength: field(root, "strength").value }),
      resign: async (signal) =>
        (await confirmed(t(state.feed.race.ranked ? "giveUpRanked" : "giveUpAbout"), "giveUp")) &&
        post("resign", signal),
      finish: async (signal) =>
        (await confirmed(t("finishAbout"), "finishRace")) && post("finish", signal),
      deleteRace: async (signal) => {
        if (!(await confirmed(t("deleteRaceAbout"), "deleteRace"))) return;
        await request(path, { method: "DELETE", signal });
        go("races");
      },
      remove: async (signal, entrant) => {
        const rows = state.page?.rows ?? state.feed.race.standings;
        const row = rows.find((row) => row.entrant === entrant);
        if (!row || !(await confirmed(t("removeAbout", labelOf(row, rows)), "remove"))) return;
        await request(`${path}/entries/${row.entrant}`, { method: "DELETE", signal });
        if (state.page) await this.turn(0, signal);
      },
      async rematch(signal) {
        const { race } = state.feed;
        const { id } = /** @type {Race} */ (await post("rematch", signal));
        // Otherwise the socket tells everyone of the new race, the host too.
        if (isAgainstBots(race)) await followRematch({ ...race, rematch: id }, signal);
      },
      follow: (signal) => state.feed.race.rematch && followRematch(state.feed.race, signal),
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
