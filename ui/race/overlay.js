// A race for streaming software: the leaders' boards on nothing. It goes on to each rematch.

import { get } from "../api.js";
import { find } from "../dom.js";
import { build, html } from "../markup.js";
import { go } from "../router.js";
import { Feed } from "./feed.js";
import { titleOf } from "./labels.js";
import { Standings } from "./standings.js";

const MOST_BOARDS = 8;

/** @param {Visit} visit @param {string} id */
export async function open({ signal, show }, id) {
  /** @type {Race} */
  const race = await get(`races/${encodeURIComponent(id)}`, signal);
  const root = build(
    html`<div class="race-stream"><h1 class="unseen">${titleOf(race)}</h1><ol class="entrants"></ol></div>`,
  );
  const standings = new Standings(find(root, "ol"), false);
  const render = () => {
    const rows = feed.race.standings.slice(0, MOST_BOARDS);
    root.style.setProperty("--across", String(Math.min(rows.length, MOST_BOARDS / 2) || 1));
    root.style.setProperty("--down", rows.length > MOST_BOARDS / 2 ? "2" : "1");
    standings.render(feed.race, rows);
    if (feed.race.rematch) go(`r/${feed.race.rematch}/overlay`);
  };
  const feed = new Feed(race, signal, render);
  show(root);
  render();
}
