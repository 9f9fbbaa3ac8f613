// One race, from the waiting room to the podium, for its entrants and its spectators alike.

import { inBackground } from "../../core/actions.js";
import { get, request, send } from "../../core/api.js";
import { button, every, field, find, part } from "../../core/dom.js";
import { html } from "../../core/markup.js";
import { go, reload } from "../../core/router.js";
import { Screen } from "../../core/screen.js";
import { recall, remember } from "../../core/storage.js";
import { joined, t } from "../../core/words.js";
import { topOf } from "../../parts/board.js";
import { confirmed, copy, frame, openDialog } from "../../parts/dialog.js";
import { speak } from "../../parts/game.js";
import { LiveBoard } from "../../parts/live-board.js";
import { myRow, nameOf } from "../../parts/race-labels.js";
import { chime } from "../../parts/sounds.js";
import { Feed } from "./feed.js";
import { showInvite } from "./invite.js";
import { fetchLogs } from "./logs.js";
import { buildRace, canMove, largeRow, PAGE, render } from "./view.js";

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
    this.fetchMyGame();
    this.fetchStreak();
    const keys = () => (canMove(this.state) ? KEYS : {});
    this.show(
      { tab: "race", keys, repeats: () => true, swipes: part(this.root, "arena") },
      this.#actions(),
    );
    if (race.state === "waiting") showInvite(part(this.root, "invite"), race.id, false, signal);
    this.listen();
  }

  hear() {
    if (this.state.feed.deleted) return void (this.before.host ? go("races") : reload());
    const [before, { race }] = [this.before, this.state.feed];
    const [was, mine] = [myRow(before), myRow(race)];
    this.before = race;
    if (mine && !was) this.fetchMyGame();
    if (mine?.ply && !was?.ply) this.fetchStreak();
    if (race.rematch && !before.rematch) this.run("follow");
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
    mine.connect(role, this.signal, ({ step }) => {
      if (step) speak(root, mine.now, mine.now, step);
      if (step && recall("sounds")) chime(step, false);
      this.update();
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

  /** Enters the rematch, if I was in this race, and goes there. @param {string} id @param {AbortSignal} signal */
  async follow(id, signal) {
    const mine = myRow(this.state.feed.race);
    // If it is too late to enter, the rematch can still be watched.
    if (mine)
      await send("POST", `races/${id}/entries`, { name: mine.name }, signal).catch(() => {});
    signal.throwIfAborted();
    go(`r/${id}`);
  }

  /** @returns {Record<string, Action>} */
  #actions() {
    const { root, state, path } = this;
    const post = (/** @type {string} */ deed, /** @type {AbortSignal} */ signal, body = {}) =>
      send("POST", `${path}/${deed}`, body, signal);
    return {
      move: (_, /** @type {Dir} */ dir) => this.move(dir),
      pick: (_, picked) => this.update({ picked }),
      enter: async (signal, name) => {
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
      deleteRace: async (signal) => {
        if (!(await confirmed(t("deleteRaceAbout"), "deleteRace"))) return;
        await request(path, { method: "DELETE", signal });
        go("races");
      },
      remove: async (signal, entrant) => {
        const row = (state.page?.rows ?? state.feed.race.standings).find(
          (row) => row.entrant === entrant,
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
