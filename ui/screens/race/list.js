// Race: today's daily, starting a race or a ranked game, listed races, and my races.

import { get } from "../../core/api.js";
import { fill, part, reveal } from "../../core/dom.js";
import { addStyle, load } from "../../core/load.js";
import { build, draw, html, textButton } from "../../core/markup.js";
import { Screen } from "../../core/screen.js";
import { joined, t } from "../../core/words.js";
import { showListedRaces } from "../../parts/listed-races.js";
import { closingOf, myRow, raceEntry } from "../../parts/race-labels.js";
import { lastKind } from "../../parts/start.js";

addStyle("screens/race/style.css");

const PAGE = 24;

/** @param {Api.Daily} daily */
function markup(daily) {
  const mine = myRow(daily);
  const news = joined(
    mine && t("place", mine.rank, daily.entrants),
    daily.streak && t("streak", daily.streak),
    closingOf(daily),
  );
  const offer = (
    /** @type {Word} */ title,
    /** @type {Word} */ about,
    /** @type {Markup} */ deed,
  ) =>
    html`<section class="card"><h2>${t(title)}</h2><p class="muted">${t(about)}</p><div class="line">${deed}</div></section>`;
  const word = mine?.done ? "seeResult" : mine ? "resume" : "playDaily";
  return html`
    <div class="screen stack">
      <h1>${t("race")}</h1>
      <div class="ways">
        ${offer("daily", "dailyAbout", html`<a class="button primary" href="#/daily">${t(word)}</a><small data-part="news">${news}</small>`)}
        ${offer("friendsTitle", "friendsAbout", textButton("friends", "newRace", "primary"))}
        ${offer("botsTitle", "botsAbout", textButton("bots", "chooseOpponent", "primary"))}
        ${offer("rankedGames", "rankedGamesAbout", html`${textButton("ranked", "playRanked", "primary")}<a class="button" href="#/leaderboard">${t("leaderboards")}</a>`)}
      </div>
      <section class="stack" data-part="listed" hidden></section>
      <h2>${t("myRaces")}</h2>
      <ul class="cards" data-part="races"></ul>
      <div class="line">
        <p class="grow muted" role="status" data-part="count"></p>
        ${textButton("previous", "previousPage")}${textButton("next", "nextPage")}
      </div>
    </div>`;
}

/** @param {{root: HTMLElement}} view @param {Readonly<Api.RaceList & {offset: number}>} state */
function render({ root }, { races, total, offset }) {
  draw(part(root, "races"), races.map(raceEntry));
  fill(root, {
    count: total ? t("showing", offset + 1, offset + races.length, total) : t("noRaces"),
  });
  reveal(root, { races: total > 0, previous: offset > 0, next: offset + PAGE < total });
}

/** @param {number} offset @param {AbortSignal} signal */
const fetchPage = async (offset, signal) => ({
  .../** @type {Api.RaceList} */ (await get(`races?offset=${offset}&limit=${PAGE}`, signal)),
  offset,
});

/** @param {Visit} visit */
export async function open(visit) {
  const { signal } = visit;
  const [state, daily] = await Promise.all([fetchPage(0, signal), get("daily?limit=1", signal)]);
  const screen = new Screen(visit, { root: build(markup(daily)) }, state, render);
  const turn = (/** @type {number} */ by) => async (/** @type {AbortSignal} */ signal) =>
    screen.update(await fetchPage(state.offset + by, signal));
  screen.show(
    { tab: "race" },
    {
      friends: async (signal) =>
        (await load(import("../../dialogs/new-race.js"), signal)).open(false),
      bots: async (signal) => (await load(import("../../dialogs/new-race.js"), signal)).open(true),
      ranked: async (signal) =>
        (await load(import("../../dialogs/new-game.js"), signal)).open({
          ...lastKind(),
          ranked: true,
        }),
      previous: turn(-PAGE),
      next: turn(PAGE),
    },
  );
  showListedRaces(part(screen.root, "listed"), signal);
}
