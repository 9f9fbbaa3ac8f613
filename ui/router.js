// The address bar: which screen is shown, and moving to another.

import { build, fill, find } from "./dom.js";
import { keepEarlyMoves, takeEarlyMoves } from "./input.js";
import { explain, t } from "./words.js";

/** @typedef {(visit: Visit, path: string[], query: URLSearchParams) => Promise<void>} Screens */

let leaving = new AbortController();
/** @type {Screens | undefined} */
let open;
/** The address of the screen that is shown, or is on its way. */
let address = "";

/** @param {Screens} screens */
export function startRouter(screens) {
  open = screens;
  addEventListener("hashchange", reload);
  return reload();
}

/** Shows the screen for the present address anew. */
export async function reload() {
  leaving.abort();
  leaving = new AbortController();
  const { signal } = leaving;
  /** @type {Visit["show"]} */
  const show = (screen, tab) => {
    signal.throwIfAborted();
    takeEarlyMoves();
    find(document, "main").replaceChildren(screen);
    document.title = `${find(screen, "h1").textContent} · Tilefold`;
    for (const link of document.querySelectorAll("nav a")) {
      link.ariaCurrent = link.getAttribute("data-part") === tab ? "page" : null;
    }
  };
  address = location.hash;
  const [path, query] = address.replace(/^#\/?/, "").split("?");
  keepEarlyMoves();
  try {
    await open?.({ signal, show }, path.split("/"), new URLSearchParams(query));
  } catch (error) {
    if (!signal.aborted) show(message(t("cannotOpen"), explain(error)));
  }
}

/** @param {string} title @param {string} text */
export function message(title, text) {
  const screen = build("message-screen");
  fill(screen, { title, text });
  return screen;
}

/** Goes to a screen; Back returns. @param {string} route */
export function go(route) {
  if (location.hash !== `#/${route}`) history.pushState(null, "", `#/${route}`);
  return reload();
}

/** Changes the address, but not the screen. @param {string} route */
export function rename(route) {
  // After Back or a link, `hashchange` comes a little later. The new address must outlast that.
  if (location.hash !== address) return;
  history.replaceState(null, "", `#/${route}`);
  address = location.hash;
}
