// The progress of an endgame that takes long to solve, with Cancel.

import { part, reveal } from "../../core/dom.js";
import { html, textButton } from "../../core/markup.js";
import { t } from "../../core/words.js";

/** Its screen has the actions `stopSolving` and `solve`. */
export const solvingLine = () => html`
  <div class="row-of solving" data-part="solving">
    <progress class="grow" aria-label="${t("solvingEndgame")}" data-part="solved"></progress>
    <span class="grow muted" data-part="solvingStopped">${t("solvingStopped")}</span>
    ${textButton("stopSolving", "cancel")}${textButton("solve", "solveEndgame")}
  </div>`;

/** @param {HTMLElement} root @param {Advice | undefined} advice The latest. @param {boolean | undefined} stopped */
export function renderSolving(root, advice, stopped) {
  if (advice?.progress) part(root, "solved").setAttribute("value", String(advice.progress));
  else part(root, "solved").removeAttribute("value");
  reveal(root, {
    solving: advice?.solving,
    solved: !stopped,
    stopSolving: !stopped,
    solvingStopped: stopped,
    solve: stopped,
  });
}
