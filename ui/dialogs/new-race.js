// Choosing a race's rules, size and goal, and an opponent if it is against a bot.

import { request, send } from "../core/api.js";
import { field, find } from "../core/dom.js";
import { html, options } from "../core/markup.js";
import { go } from "../core/router.js";
import { recall } from "../core/storage.js";
import { t } from "../core/words.js";
import { choice, frame, labelled, openDialog } from "../parts/dialog.js";
import { botOptions, goalOf } from "../parts/race-labels.js";
import { lastKind, RULES } from "../parts/start.js";
import { sizeFields } from "./new-game.js";

/** @type {(Api.Goal | undefined)[]} */
const GOALS = [
  ...[64, 128, 256, 512, 1024, 2048, 4096, 8192, 16384, 32768].map((tile) => ({ tile })),
  ...[60, 180, 300, 600].map((seconds) => ({ seconds })),
  undefined,
];
const USUAL_GOAL = 2;

/** Whether these rules and this many cells allow the goal. @param {Api.Goal | undefined} goal @param {string} rules @param {number} cells */
const isPossible = (goal, rules, cells) =>
  !goal ||
  !("tile" in goal) ||
  goal.tile <= Math.min(2 ** (cells + 1), rules === "sprint" ? 2048 : Infinity);

/** Greys out the goals that cannot be reached. One that was chosen gives way to the highest tile that can. @param {HTMLElement} dialog @param {Record<string, string>} values */
function limitGoals(dialog, { rules, rows, cols, goal }) {
  const possible = GOALS.map((goal) => isPossible(goal, rules, Number(rows) * Number(cols)));
  const menu = field(dialog, "goal");
  for (const option of menu.querySelectorAll("option"))
    option.disabled = !possible[Number(option.value)];
  const nearest = possible.lastIndexOf(true, Number(goal));
  menu.value = String(nearest < 0 ? GOALS.length - 1 : nearest);
}

const forFriends = () => html`
  ${labelled(
    "when",
    html`<select name="when">${options([
      ["live", t("whenLive")],
      ["week", t("whenWeek")],
    ])}</select>`,
  )}
  ${labelled("raceTitle", html`<input name="title" maxlength="40" autocomplete="off">`)}
  ${choice("checkbox", "listed", "on", t("public"), t("listRaceAbout"))}`;

/** @param {Kind} kind @param {boolean} alone */
const markup = ({ rules, size }, alone) => html`
  ${alone && labelled("opponent", html`<select name="strength">${botOptions()}</select>`)}
  ${labelled(
    "goal",
    html`<select name="goal">${options(
      GOALS.map((goal, i) => [i, goalOf({ goal })]),
      USUAL_GOAL,
    )}</select>`,
  )}
  ${labelled(
    "rules",
    html`<select name="rules">${options(
      RULES.map((name) => [name, t(name)]),
      rules,
    )}</select>`,
  )}
  <div class="line">${sizeFields(size)}</div>
  ${!alone && forFriends()}`;

/** @param {boolean} alone Against a bot, which needs no waiting for anyone. */
export function open(alone) {
  const body = frame(
    t(alone ? "botsTitle" : "newRace"),
    markup(lastKind(), alone),
    alone ? "start" : "create",
  );
  /** A second try with the same terms goes on with the race that the first one made. @type {Map<string, string>} */
  const made = new Map();
  const { dialog, values, signal } = openDialog(body, {
    async submit(signal) {
      const { rules, rows, cols, goal, title, strength, when, listed } = values();
      const terms = {
        rules,
        size: `${rows}x${cols}`,
        goal: GOALS[Number(goal)],
        title,
        live: when !== "week",
        listed: Boolean(listed),
      };
      const known = JSON.stringify(terms);
      const id =
        made.get(known) ?? /** @type {Race} */ (await send("POST", "races", terms, signal)).id;
      made.set(known, id);
      if (alone) {
        await send("POST", `races/${id}/bots`, { strength }, signal);
        await send("POST", `races/${id}/entries`, { name: recall("name") }, signal);
        await send("POST", `races/${id}/start`, {}, signal);
      }
      made.delete(known);
      go(`r/${id}`);
    },
  });
  // A race that could not be started is not left behind.
  signal.addEventListener("abort", () => {
    for (const id of made.values()) request(`races/${id}`, { method: "DELETE" }).catch(() => {});
  });
  dialog.onchange = () => limitGoals(dialog, values());
  limitGoals(dialog, values());
  find(dialog, "[type=submit]").focus();
}
