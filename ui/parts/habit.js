// The one habit that a lost game shows, with the ways to its moment and to its drill.

import { get } from "../core/api.js";
import { addStyle, addWords } from "../core/load.js";
import { html } from "../core/markup.js";
import { say, t } from "../core/words.js";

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
  [
    say(`moment_${name}`, { tile: `${tile}`, played: t(played), better: t(better) }),
    times > 1 && t("habitTimes", times),
  ]
    .filter(Boolean)
    .join(" ");

/**
 * @param {string} id The game's. @param {Api.Habit} habit
 * @param {boolean} [isShown] Its moment is on the board, so the card tells what happened there.
 */
export function habitCard(id, habit, isShown = false) {
  const { goal, ...board } = habit.drill;
  const drill = Object.entries({ ...board, ...goal }).map(([name, value]) => `${name}=${value}`);
  const chapter = CHAPTERS[habit.name];
  return html`
    <div class="habit" data-part="habit">
      <p><small>${t("habitToChange")}</small> <b>${t(`habit_${habit.name}`)}</b></p>
      ${isShown && html`<p>${momentOf(habit)}</p>`}
      <p class="ways">
        ${!isShown && html`<a href="#/g/${id}/${habit.ply - 1}">${t("habitMoment")}</a>`}
        <a href="#/drill?${drill.join("&")}">${t("habitDrill")}</a>
        ${isShown && chapter && html`<a href="#/lesson?chapter=${chapter}">${t("habitLesson")}</a>`}
      </p>
    </div>`;
}
