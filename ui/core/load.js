// Fetches a part of the page when it is first needed: its modules, with their styles and words.

import { isReachable, Refused } from "./api.js";
import { make, sleep } from "./dom.js";
import { keepDraft } from "./drafts.js";
import { loadStrings } from "./words.js";

const ASK_AGAIN_MS = 200;

/** The styles and words that modules have asked for. @type {Promise<unknown>[]} */
const needs = [];
let failedBefore = false;

/** The address of a file of this version of the page. @param {string} path From the top of ui/. */
export const fileUrl = (path) => new URL(`../${path}`, import.meta.url).href;

/** A module calls this as it loads. @param {string} path From the top of ui/. */
export function addStyle(path) {
  if (document.querySelector(`link[href$="/${path}"]`)) return;
  const link = document.head.appendChild(make("link", { rel: "stylesheet", href: fileUrl(path) }));
  needs.push(new Promise((onload, onerror) => Object.assign(link, { onload, onerror })));
}

/** A module calls this as it loads. @param {import("./words.js").StringSet} set */
export const addWords = (set) => void needs.push(loadStrings(set));

/** A module calls this as it loads, with anything else that must be ready before it is used. @param {Promise<unknown>} need */
export const addNeed = (need) => void needs.push(need);

/** False while leaving the page would lose something, such as unsaved moves. */
const mayLeave = () => dispatchEvent(new Event("beforeunload", { cancelable: true }));

/** Whether the server has been upgraded, and so no longer has this page's files. */
const isOutdated = () =>
  fetch(fileUrl("icon.svg"), { cache: "no-store" }).then(
    ({ status }) => status === 404,
    () => false,
  );

/** Reloads the page as soon as that loses nothing. @param {AbortSignal} [signal] */
async function changeVersion(signal) {
  while (!mayLeave()) await sleep(ASK_AGAIN_MS);
  signal?.throwIfAborted();
  keepDraft("upgraded", true);
  location.reload();
  // The caller stays busy until the new page has taken over.
  await new Promise(() => {});
}

/**
 * Waits for a module, and for the styles and words that it adds.
 * @template T @param {Promise<T>} importing
 * @param {AbortSignal} [signal] Of the action that wants the module.
 */
export async function load(importing, signal) {
  try {
    const module = await importing;
    await Promise.all(needs);
    signal?.throwIfAborted();
    return module;
  } catch (error) {
    if (!(error instanceof TypeError || error instanceof Event)) throw error;
    if (await isOutdated()) await changeVersion(signal);
    // A browser never asks again for a module that once failed, so only a new page can have it.
    if (failedBefore && (await isReachable()) && mayLeave()) location.reload();
    failedBefore = true;
    throw new Refused({ code: "unreachable" });
  }
}
