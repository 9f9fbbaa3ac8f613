// A race for streaming software: the leaders' boards on nothing. It goes on to each rematch.

import { get } from "../../core/api.js";
import { find } from "../../core/dom.js";
import { build, html } from "../../core/markup.js";
import { go } from "../../core/router.js";
import { Screen } from "../../core/screen.js";
import { Feed } from "../../parts/race-feed.js";
import { titleOf } from "../../parts/race-labels.js";
import { Standings } from "./standings.js";

const MOST_BOARDS = 8;

/** @param {Race} race */
function buildStream(race) {
  const root = build(
    html`<div class="race-stream"><h1 class="unseen">${titleOf(race)}</h1><ol class="entrants"></ol></div>`,
  );
  return { root, standings: new Standings(find(root, "ol"), false) };
}

/** @param {ReturnType<typeof buildStream>} view @param {Readonly<{feed: Feed}>} state */
function render({ root, standings }, { feed: { race } }) {
  const rows = race.standings.slice(0, MOST_BOARDS);
  root.style.setProperty("--across", String(Math.min(rows.length, MOST_BOARDS / 2) || 1));
  root.style.setProperty("--down", rows.length > MOST_BOARDS / 2 ? "2" : "1");
  standings.render(race, rows);
}

/** @param {Visit} visit @param {string} id */
export async function open(visit, id) {
  /** @type {Race} */
  const race = await get(`races/${encodeURIComponent(id)}`, visit.signal);
  const feed = new Feed(race, visit.signal, () => {
    screen.update();
    if (feed.race.rematch) go(`r/${feed.race.rematch}/overlay`);
  });
  const screen = new Screen(visit, buildStream(race), { feed }, render);
  screen.show({});
}
