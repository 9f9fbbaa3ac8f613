// The one habit that a lost game shows, with the ways to its moment and to its drill.

import { get } from "../core/api.js";
import { addStyle, addWords } from "../core/load.js";
import { html } from "../core/markup.js";
import { say, t } from "../core/words.js";
import { sentences } from "./sentences.js";

addStyle("parts/habit.css");
addWords("reasons");

/** The lesson's part about each habit. @type {Partial<Record<Api.Habit["name"], string>>} */
const CHAPTERS = { corner: "corner", three_directions: "three", full_row: "row", chain: "chain" };

/** @param {string} id @param {AbortSignal} signal */
export async function habitOf(id, signal) {
  /** @type {{habit?: Api.Habit | null}} */
  const { habit } = await get(`games/${id}/habit`, signal);
  return habit ?? undefined;
}

/** What happened at the habit's moment. @param {Api.Habit} habit */
const momentOf = ({ name, tile, played, better, times }) =>
  sentences(
    say(`moment_${name}`, { tile: `${tile}`, played: t(played), better: t(better) }),
    times > 1 && t("habitTimes", times),
  );

/** @param {string} id The game's. @param {Api.Habit} habit */
const momentAddress = (id, { ply }) => `#/g/${id}/${ply - 1}?habit`;

/** @param {Api.Habit} habit */
function drillLink({ name, drill: { goal, ...board } }) {
  const fields = Object.entries({ ...board, ...goal, habit: name });
  return html`<a href="#/drill?${fields.map((field) => field.join("=")).join("&")}">${t("habitDrill")}</a>`;
}

/** For the ending. @param {string} id The game's. @param {Api.Habit} habit */
export const habitCard = (id, habit) => html`
  <div class="habit" data-part="habit">
    <p><small>${t("habitToChange")}</small> <b>${t(`habit_${habit.name}`)}</b></p>
    <p class="ways"><a href="${momentAddress(id, habit)}">${t("habitMoment")}</a>${drillLink(habit)}</p>
  </div>`;

/** For the replay, where it leads to its moment. @param {string} id The game's. @param {Api.Habit} habit */
export const habitLink = (id, habit) => html`
  <p class="habit"><small>${t("habitToChange")}</small> <a href="${momentAddress(id, habit)}">${t(`habit_${habit.name}`)}</a></p>`;

/** For the replay, with the moment on its board. @param {Api.Habit} habit */
export function momentCard(habit) {
  const chapter = CHAPTERS[habit.name];
  return html`
    <div class="habit">
      <p>${momentOf(habit)}</p>
      <p class="ways">${drillLink(habit)}${chapter && html`<a href="#/lesson?chapter=${chapter}">${t("habitLesson")}</a>`}</p>
    </div>`;
}
