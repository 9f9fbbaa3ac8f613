// The dialogs for a board that is typed or pasted.

import { field } from "../../core/dom.js";
import { html, runs } from "../../core/markup.js";
import { t } from "../../core/words.js";
import { frame, labelled, openDialog } from "../../parts/dialog.js";
import { readBoards } from "./common.js";
import { asText } from "./edits.js";
import { fillSmallBoards, smallBoard } from "./stage.js";

/** @typedef {(reading: Api.Reading) => void} Taker */

/** Takes the one reading, or asks which is meant. @param {Api.Reading[]} readings @param {Taker} take */
export function chooseReading(readings, take) {
  if (readings.length === 1) return take(readings[0]);
  const offer = (/** @type {Api.Reading} */ reading, /** @type {number} */ i) => html`
    <button type="button" ${runs(["take", i])}>
      ${smallBoard({ ...reading, rules: "classic" })}${t(`readAs_${reading.read_as ?? "part"}`, reading.size.replace("x", "×"), i + 1)}
    </button>`;
  const { dialog, close } = openDialog(
    frame(t("twoReadings"), html`<div class="readings">${readings.map(offer)}</div>`),
    {
      take(_, index) {
        close();
        take(readings[Number(index)]);
      },
    },
  );
  fillSmallBoards(dialog);
}

/** @param {import("./common.js").Setup} setup It is shown as text, to copy or to type over. @param {Taker} take */
export function typeBoard(setup, take) {
  const box = html`
    <textarea name="text" class="typed" rows="${Math.max(5, Number(setup.size[0]))}" spellcheck="false" autocapitalize="off">${asText(setup)}</textarea>
    <small>${t("typeAbout")}</small>`;
  const { form, values, close } = openDialog(
    frame(t("typeBoard"), labelled("board", box), "useBoard"),
    {
      async submit(signal) {
        const readings = await readBoards(values().text, setup.size, signal);
        close();
        chooseReading(readings, take);
      },
    },
  );
  field(form, "text").select();
}
