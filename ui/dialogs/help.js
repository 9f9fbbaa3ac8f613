// The list of keys.

import { addWords } from "../core/load.js";
import { html } from "../core/markup.js";
import { t } from "../core/words.js";
import { frame, openDialog } from "../parts/dialog.js";

addWords("review");
addWords("study");

const CONTROL = /Mac|iPhone|iPad/.test(navigator.platform) ? "⌘" : "Ctrl+";

/** @param {Word} title @param {[keys: string, does: Word][]} rows */
const list = (title, rows) => html`
  <section><h3>${t(title)}</h3><dl class="keys">${rows.map(
    ([keys, does]) =>
      html`<dt>${keys.split(" ").map((key) => html`<kbd>${key}</kbd> `)}</dt><dd>${t(does)}</dd>`,
  )}</dl></section>`;

export function open() {
  const playing = list("play", [
    ["← ↑ → ↓", "keyMove"],
    ["WASD HJKL", "keyMoveToo"],
    [`U ${CONTROL}Z`, "undo"],
    [`R ${CONTROL}Y`, "redo"],
    ["T", "hint"],
    ["Esc", "pause"],
    ["N", "keyNew"],
    ["P", "keyReplay"],
    ["?", "keys"],
  ]);
  const reviewing = list("inReplay", [
    ["← →", "keyStep"],
    ["Home End", "keyEnds"],
    ["PgUp PgDn", "keySplit"],
    [t("space"), "playPause"],
    ["M", "keyMistakes"],
    ["+ −", "keyZoom"],
    ["N B", "keyWrite"],
    ["[ ]", "keyNotes"],
    ["T WASD", "keyTry"],
  ]);
  const trying = list("inLine", [
    ["← ↑ → ↓", "keyMove"],
    [t("space"), "playBest"],
    ["U ⌫", "undo"],
    ["Esc", "backToGame"],
  ]);
  const studying = list("study", [
    ["0–9 + −", "keyTile"],
    [t("space"), "keyCell"],
    ["T F", "keyTurn"],
    ["N", "keyAgain"],
    ["U", "keyStepBack"],
    ["Alt+←", "goBack"],
  ]);
  openDialog(
    frame(t("keys"), html`<div class="shortcuts">${[playing, studying, reviewing, trying]}</div>`),
  );
}
