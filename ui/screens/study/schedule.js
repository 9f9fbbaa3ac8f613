// When puzzles come back, in words.

import { addWords } from "../../core/load.js";
import { t } from "../../core/words.js";

addWords("reasons");

/** Such as "in 10 minutes". @param {string} time */
export function whenText(time) {
  const minutes = Math.max(1, Math.round((Date.parse(time) - Date.now()) / 60_000));
  const [hours, format] = [
    Math.round(minutes / 60),
    new Intl.RelativeTimeFormat(document.documentElement.lang),
  ];
  if (minutes < 60) return format.format(minutes, "minute");
  return hours < 24 ? format.format(hours, "hour") : format.format(Math.round(hours / 24), "day");
}

/** For a queue with none that is due. @param {Api.PuzzleQueue} queue */
export function nextPuzzleText({ next_at, solved, no_puzzle }) {
  const why = no_puzzle && t("lastGaveNoPuzzle", t(`noPuzzle_${no_puzzle.why}`));
  if (next_at) return `${t("nextPuzzleAt", whenText(next_at))} ${why ?? ""}`.trim();
  return why ?? t(solved ? "allSolved" : "howToGetPuzzles");
}
