// The page that streaming software shows. It has the game or nothing: no button, error or key.

import { get } from "../../core/api.js";
import { find } from "../../core/dom.js";
import { follow } from "../../core/live/channel.js";
import { build, html } from "../../core/markup.js";
import { Screen } from "../../core/screen.js";
import { t } from "../../core/words.js";
import { EXTRAS, Overlay } from "../../parts/overlay.js";

/** @typedef {{overlay?: Overlay}} OverlayState */

/** @param {{root: HTMLElement}} view @param {Readonly<OverlayState>} state */
function render({ root }, { overlay }) {
  root.replaceChildren(find(root, "h1"), overlay?.root ?? "");
}

/** @param {Visit} visit @param {string} kind `g` for one game, `p` for a player's channel. @param {string} id */
export async function open(visit, kind, id) {
  const { signal, query } = visit;
  const extras = EXTRAS.filter((extra) => query.has(extra));
  if (query.has("original")) document.documentElement.dataset.theme = "original";
  const root = build(html`<div class="stream"><h1 class="unseen">${t("share_overlay")}</h1></div>`);
  const screen = new Screen(visit, { root }, /** @type {OverlayState} */ ({}), render);
  /** @param {Game | undefined} game @param {AbortSignal} until */
  const showGame = (game, until) =>
    screen.update({ overlay: game && new Overlay(game, extras, "watcher", until) });
  if (kind === "g") showGame(await get(`games/${encodeURIComponent(id)}`, signal), signal);
  else follow(id, signal, { show: showGame, fail: () => showGame(undefined, signal) });
  screen.show({});
}
