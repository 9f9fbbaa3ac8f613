// Choosing a new game's rules, size and seed.

import { field, find } from "../dom.js";
import { startGame } from "../game/start.js";
import { t } from "../words.js";
import { openDialog } from "./dialog.js";

export const SIDES = ["2", "3", "4", "5", "6", "7", "8"];

/** @param {Game} current */
export function chooseGame(current) {
  const dialog = openDialog("new-game", (form) => {
    const seed = String(form.get("seed")).trim() || undefined;
    if (seed && !/^\d+$/.test(seed)) throw new Error(t("badSeed"));
    const rules = /** @type {Kind["rules"]} */ (form.get("rules"));
    return startGame(current, { rules, size: `${form.get("rows")}x${form.get("cols")}`, seed });
  });
  find(dialog, `[value="${current.rules}"]`).click();
  current.size.split("x").forEach((side, axis) => {
    field(dialog, axis ? "cols" : "rows").append(
      ...SIDES.map((n) => new Option(n, n, false, n === side)),
    );
  });
  find(dialog, "[type=submit]").focus();
}
