// The screenshot beside the board to set up, and the cells that could not be read for sure.

import { fill, part, reveal } from "../../core/dom.js";
import { addStyle } from "../../core/load.js";
import { draw, html, iconButton, textButton } from "../../core/markup.js";
import { t } from "../../core/words.js";
import { sidesOf } from "./edits.js";

addStyle("screens/study/screenshot.css");

/** @typedef {import("./common.js").Setup} Setup */

export const screenshotCard = () => html`
  <div class="card screenshot" data-part="screenshot">
    <figure data-part="cutOut"><div data-part="picture" role="img" aria-label="${t("yourScreenshot")}"></div><div class="doubts" data-part="doubts"></div></figure>
    <div class="stack">
      <p role="status" data-part="seen"></p>
      ${textButton("trust", "cellsAreRight")}
    </div>
    ${iconButton("hidePicture", "hidePicture", "close", "quiet")}
  </div>`;

export const screenshotButton = () => html`
  ${textButton("pick", "pickScreenshot")}<input type="file" name="screenshot" accept="image/png,image/jpeg,image/webp" hidden>`;

/** The doubtful cells that an address names. @param {URLSearchParams} query @param {Setup} setup */
export const unsureIn = (query, { cells }) =>
  [...Array.from(cells).keys()].filter((cell) =>
    query.get("unsure")?.split(",").includes(`${cell}`),
  );

/** @param {HTMLElement} root @param {Setup} setup @param {number} cursor */
export function renderScreenshot(root, { picture, unsure = [], cells, size }, cursor) {
  const holder = part(root, "picture");
  if (holder.firstChild !== picture) holder.replaceChildren(...(picture ? [picture] : []));
  const doubts = part(root, "doubts");
  const [rows, cols] = sidesOf(size);
  doubts.style.gridTemplate = `repeat(${rows}, 1fr) / repeat(${cols}, 1fr)`;
  const mark = (/** @type {unknown} */ _, /** @type {number} */ cell) =>
    html`<span ${unsure.includes(cell) && (cell === cursor ? "data-cursor" : "data-unsure")}></span>`;
  draw(doubts, Array.from(cells, mark));
  fill(root, { seen: unsure.length > 0 ? t("checkCells", unsure.length) : t("readFromPicture") });
  reveal(root, {
    screenshot: picture || unsure.length,
    cutOut: picture,
    trust: unsure.length,
    hidePicture: unsure.length === 0,
  });
}
