// The page that streaming software shows. It has the game or nothing: no button, error or key.

import { get } from "../api.js";
import { follow } from "../live/channel.js";
import { build, html } from "../markup.js";
import { t } from "../words.js";
import { EXTRAS, Overlay } from "./view.js";

/** @param {Visit} visit @param {string} kind `g` for one game, `p` for a player's channel. @param {string} id */
export async function open({ signal, show, query }, kind, id) {
  const extras = EXTRAS.filter((extra) => query.has(extra));
  const title = t("share_overlay");
  if (query.has("original")) document.documentElement.dataset.theme = "original";
  /** @param {Game | undefined} game @param {AbortSignal} until */
  const showGame = (game, until) => {
    const screen = build(html`<div class="stream"><h1 class="unseen">${title}</h1></div>`);
    if (game) screen.append(new Overlay(game, extras, "watcher", until).root);
    show(screen);
  };
  if (kind === "g") return showGame(await get(`games/${encodeURIComponent(id)}`, signal), signal);
  showGame(undefined, signal);
  follow(id, signal, { show: showGame, fail: () => showGame(undefined, signal) });
}
