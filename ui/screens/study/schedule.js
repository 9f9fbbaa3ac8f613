// When puzzles come back, in words.

import { t } from "../../core/words.js";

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
export const nextPuzzleText = ({ next_at, solved }) =>
  next_at ? t("nextPuzzleAt", whenText(next_at)) : t(solved ? "allSolved" : "howToGetPuzzles");
