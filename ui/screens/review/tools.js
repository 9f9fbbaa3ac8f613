// The one row of buttons under the verdict, and the two drawers that open from it.

import { button, part, reveal } from "../../core/dom.js";
import { html, icon, runs, textButton } from "../../core/markup.js";
import { t } from "../../core/words.js";
import { adviceIsHint, positionOf } from "./position.js";

/** @type {ReviewDrawer[]} */
const DRAWERS = ["out", "more"];

/** @param {ReviewDrawer} name */
const handle = (name) =>
  html`<button type="button" class="quiet" ${runs(["drawer", name])} aria-controls="drawer-${name}">${t(`drawer_${name}`)}${icon("D")}</button>`;

/** @param {"share" | "clip" | "export"} name */
const wayOut = (name) => html`
  <button type="button" class="${name !== "export" && "needs-server"}" data-do="${name}" aria-label="${t(name)}" aria-describedby="gives-${name}">
    ${t(name)}<small id="gives-${name}">${t(`gives_${name}`)}</small>
  </button>`;

export const tools = () => html`
  <div class="toolbox">
    <div class="line deeds">
      ${textButton("try", "tryMove", "quiet")}${textButton("note", "addNote", "quiet")}${DRAWERS.map(handle)}
    </div>
    <div class="line deeds drawer" id="drawer-out" data-part="out">
      ${wayOut("share")}${wayOut("clip")}${wayOut("export")}
    </div>
    <div class="line deeds drawer" id="drawer-more" data-part="more">
      ${textButton("fork", "forkHere")}
      <a class="button" data-part="setUp">${t("setUpPosition")}</a>${textButton("setUpAsHint", "setUpPosition")}
      <a class="button" data-part="drill">${t("drillPosition")}</a>${textButton("drillAsHint", "drillPosition")}
      ${textButton("bookmark", "bookmark")}
      <a class="button" data-part="parent">${t("toParent")}</a>
    </div>
  </div>`;

/** @param {HTMLElement} root @param {ReviewState} state */
export function renderTools(root, state) {
  const { now, line, shown, notes, drawer } = state;
  const [{ cells, over }, { fork, edit }] = [positionOf(state), now.rights];
  const query = new URLSearchParams({ cells, size: now.size, rules: now.rules });
  for (const [name, screen] of Object.entries({ setUp: "board", drill: "drill" })) {
    part(root, name).setAttribute("href", `#/${screen}?${query}`);
    button(root, `${name}AsHint`).dataset.arg = `${screen}?${query}`;
  }
  if (now.parent)
    part(root, "parent").setAttribute("href", `#/g/${now.parent.game}/${now.parent.ply}`);
  button(root, "fork").ariaDisabled = button(root, "try").ariaDisabled = String(over);
  button(root, "fork").dataset.arg = String(shown.ply);
  button(root, "bookmark").ariaPressed = String(Boolean(notes.at(shown.ply)?.bookmark));
  for (const name of DRAWERS) button(root, "drawer", name).ariaExpanded = String(name === drawer);
  button(root, "drawer", "more").hidden = !(fork || edit || now.parent);
  const isHint = adviceIsHint(state);
  reveal(root, {
    try: fork && !line,
    note: edit && !line,
    out: drawer === "out",
    clip: now.ply > 0,
    more: drawer === "more",
    fork: fork && !line,
    setUp: fork && !isHint,
    setUpAsHint: fork && isHint,
    drill: fork && !over && !isHint,
    drillAsHint: fork && !over && isHint,
    bookmark: edit && !line,
    parent: now.parent,
  });
}
