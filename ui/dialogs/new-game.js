// Choosing a new game's rules, size and seed.

import { Problem } from "../core/api.js";
import { find } from "../core/dom.js";
import { html, options } from "../core/markup.js";
import { t } from "../core/words.js";
import { choice, frame, labelled, openDialog } from "../parts/dialog.js";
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

/** @param {Kind} kind */
function markup({ rules, size }) {
  return html`
    <fieldset>
      <legend class="unseen">${t("rules")}</legend>
      ${RULES.map((name) => choice("radio", "rules", name, t(name), t(`${name}About`), name === rules))}
    </fieldset>
    <div class="line">${sizeFields(size)}</div>
    ${labelled("seed", html`<input name="seed" inputmode="numeric" autocomplete="off"><small>${t("seedAbout")}</small>`)}`;
}

/** @param {Kind} kind What is chosen at first. @param {Game} [left] The game on the screen. */
export function open(kind, left) {
  const { dialog, values } = openDialog(frame(t("newGame"), markup(kind), "start"), {
    submit(signal) {
      const { rules, rows, cols, seed: typed } = values();
      // An input method may give full-width digits.
      const seed = typed.normalize("NFKC").trim() || undefined;
      if (seed && !(/^\d+$/.test(seed) && BigInt(seed) < 2n ** 64n))
        throw new Problem("reason_bad_seed");
      const chosen = /** @type {Kind} */ ({ rules, size: `${rows}x${cols}` });
      return startGame({ ...chosen, seed }, left, signal);
    },
  });
  find(dialog, "[type=submit]").focus();
}
