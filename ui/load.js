// Fetches a part of the page when it is first needed: its modules, and the styles that they add.

import { isReachable, Refused } from "./api.js";
import { make } from "./dom.js";

/** @type {Promise<unknown>[]} */
const needs = [];
let failedBefore = false;

/** The address of a file of this version of the page. @param {string} path From the top of ui/. */
export const fileUrl = (path) => new URL(path, import.meta.url).href;

/** A module calls this as it loads. @param {string} path From the top of ui/. */
export function addStyle(path) {
  // The server joins the first screen's styles into one file.
  if (document.querySelector(`link[data-holds~="${path}"]`)) return;
  const link = document.head.appendChild(make("link", { rel: "stylesheet", href: fileUrl(path) }));
  needs.push(new Promise((onload, onerror) => Object.assign(link, { onload, onerror })));
}

/** For what else a module needs before it is used. @param {Promise<unknown>} need */
export const addNeed = (need) => needs.push(need);

/** @template T @param {() => Promise<T>} importer @returns {Promise<T>} */
export async function load(importer) {
  try {
    const module = await importer();
    await Promise.all(needs);
    return module;
  } catch (error) {
    if (!(error instanceof TypeError || error instanceof Event)) throw error;
    // A browser never fetches a file again that once failed, so only a new page can have it.
    // Whatever would object to leaving, such as unsaved moves, puts that off.
    const mayLeave = () => dispatchEvent(new Event("beforeunload", { cancelable: true }));
    if (failedBefore && (await isReachable()) && mayLeave()) location.reload();
    failedBefore = true;
    throw new Refused({ code: "unreachable" });
  }
}

const DIALOGS = {
  clip: () => import("./dialogs/clip.js"),
  dialog: () => import("./dialogs/dialog.js"),
  export: () => import("./dialogs/export.js"),
  help: () => import("./dialogs/help.js"),
  "new-game": () => import("./dialogs/new-game.js"),
  "new-race": () => import("./dialogs/new-race.js"),
  repair: () => import("./dialogs/repair.js"),
  settings: () => import("./dialogs/settings.js"),
  share: () => import("./dialogs/share.js"),
  sharing: () => import("./dialogs/sharing.js"),
};

/**
 * A dialog's module, unless the action that wants it is cancelled meanwhile.
 * @template {keyof typeof DIALOGS} Name
 * @param {Name} name @param {AbortSignal} signal
 */
export async function dialog(name, signal) {
  const module = await load(/** @type {() => Promise<unknown>} */ (DIALOGS[name]));
  signal.throwIfAborted();
  return /** @type {Awaited<ReturnType<(typeof DIALOGS)[Name]>>} */ (module);
}
