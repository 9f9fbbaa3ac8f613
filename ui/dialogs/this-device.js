// What this browser can do with no connection, and taking the games out of one that has the only copy.

import { toast } from "../core/actions.js";
import { get, Problem, request } from "../core/api.js";
import { desktop } from "../core/desktop.js";
import { askToPersist, installOffer, isInstalled, serviceWorkers } from "../core/install.js";
import { addWords, load } from "../core/load.js";
import { html, textButton } from "../core/markup.js";
import { isSite } from "../core/site.js";
import { t } from "../core/words.js";

addWords("devices");

/** The most that a list gives at once. */
const PAGE = 1000;

/** @returns {Word} */
function readiness() {
  if (!isSecureContext) return "offlineNotOnHttp";
  if (!serviceWorkers) return "offlineNotHere";
  return serviceWorkers.controller ? "offlineReady" : "offlineSoon";
}

/** Safari on a phone makes no offer to install, and gives the installed page a store of its own. */
const installsByHand = () => "standalone" in navigator && isSecureContext && !isInstalled();

/** A part of Settings, with the actions `install` and `saveAll`. */
export const thisDevice = () =>
  !desktop &&
  html`
    <small>${t(readiness())} ${installsByHand() && t("installByHand")}</small>
    ${installOffer && textButton("install", "install")}
    ${isSite && html`<small>${t("onlyCopyAbout")}</small>${textButton("saveAll", "saveAllGames")}`}`;

/** Saves the library as the one file that the app imports. @param {AbortSignal} signal */
export async function saveAll(signal) {
  askToPersist();
  /** @type {string[]} */
  const games = [];
  for (let offset = 0, total = 1; offset < total; offset += PAGE) {
    /** @type {GameList} */
    const list = await get(`games?played=true&limit=${PAGE}&offset=${offset}`, signal);
    games.push(...list.games.map(({ id }) => id));
    total = list.total;
  }
  if (games.length === 0) throw new Problem("nothingToSave");
  const { receive, save } = await load(import("./saving.js"), signal);
  const body = JSON.stringify({ games });
  const file = await receive(await request("archives", { method: "POST", body, signal }));
  await save(file, "zip", `tilefold-${games.length}-games.zip`);
  toast(t("allGamesSaved", games.length));
}
