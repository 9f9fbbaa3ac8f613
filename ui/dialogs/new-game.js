// Choosing a new game's rules, size and seed, or a ranked game.

import { retrying } from "../core/actions.js";
import { isTemporary, Problem } from "../core/api.js";
import { field, find, part, reveal } from "../core/dom.js";
import { html, options, textButton } from "../core/markup.js";
import { isSite } from "../core/site.js";
import { recall, remember } from "../core/storage.js";
import { t } from "../core/words.js";
import { choice, frame, labelled, openDialog } from "../parts/dialog.js";
import { startRanked } from "../parts/ranked.js";
import { RULES, SIDES, startGame } from "../parts/start.js";

/** The fields `rows` and `cols`. @param {string} size */
export function sizeFields(size) {
  const sides = (/** @type {string} */ name, /** @type {string} */ chosen) =>
    html`<select name="${name}">${options(
      SIDES.map((side) => [side, side]),
      chosen,
    )}</select>`;
  return html`${labelled("rows", sides("rows", size[0]))}${labelled("columns", sides("cols", size[2]))}`;
}

/** @param {Kind & {ranked?: boolean}} kind */
function markup({ rules, size, ranked }) {
  return html`
    <fieldset>
      <legend class="unseen">${t("rules")}</legend>
      ${RULES.map((name) => choice("radio", "rules", name, t(name), t(`${name}About`), name === rules))}
    </fieldset>
    <div class="line">${sizeFields(size)}</div>
    ${!isSite && choice("checkbox", "ranked", "on", t("ranked"), t("rankedAbout"), ranked)}
    <div data-part="dealing">${labelled("seed", html`<input name="seed" inputmode="numeric" autocomplete="off"><small>${t("seedAbout")}</small>`)}</div>
    <div data-part="naming">${labelled("leaderboardName", html`<input name="name" maxlength="40" autocomplete="nickname">`)}</div>
    <div class="stack" role="status" data-part="waiting" hidden><p>${t("rankedWaits")}</p>${textButton("ordinary", "playOrdinary")}</div>`;
}

/** @param {Kind & {ranked?: boolean}} kind What is chosen at first. @param {Game} [left] The game on the screen. */
export function open(kind, left) {
  const chosen = () => {
    const { rules, rows, cols } = values();
    return /** @type {Kind} */ ({ rules, size: `${rows}x${cols}` });
  };
  /** Waits for the server, if need be. @param {AbortSignal} signal */
  const startWhenReachable = (signal) =>
    retrying(signal, () =>
      startRanked(chosen(), signal).catch((error) => {
        reveal(dialog, { waiting: isTemporary(error) });
        part(dialog, "waiting").scrollIntoView({ block: "nearest" });
        throw error;
      }),
    );
  const { dialog, actions, values } = openDialog(frame(t("newGame"), markup(kind), "start"), {
    ordinary(signal) {
      actions.cancel("submit");
      return startGame(chosen(), left, signal);
    },
    submit(signal) {
      const { ranked, name, seed: typed } = values();
      if (ranked) {
        if (!recall("name")) remember("name", name.trim());
        return startWhenReachable(signal);
      }
      // An input method may give full-width digits.
      const seed = typed.normalize("NFKC").trim() || undefined;
      if (seed && !(/^\d+$/.test(seed) && BigInt(seed) < 2n ** 64n))
        throw new Problem("reason_bad_seed");
      return startGame({ ...chosen(), seed }, left, signal);
    },
  });
  const render = () => {
    const { ranked } = values();
    const asksName = Boolean(ranked) && !recall("name");
    field(dialog, "name").required = asksName;
    reveal(dialog, { dealing: !ranked, naming: asksName });
  };
  dialog.addEventListener("change", render);
  render();
  find(dialog, "[type=submit]").focus();
}
