// The address bar: which screen is shown, moving to another, and what Back does.

import { Actions, toast } from "./actions.js";
import { explain, isTemporary, Problem, Refused, untilReachable } from "./api.js";
import { fill, find, focusHeading, sleep } from "./dom.js";
import { isElsewhere, keepEarlyMoves, takeEarlyMoves } from "./input.js";
import { findKey, isRefusedKey, replaceRefusedKey } from "./key.js";
import { build, html } from "./markup.js";
import { isSite } from "./site.js";
import { t } from "./words.js";

const REOPEN_MS = 1000;

/** @type {Route[]} */
let routes = [];
/** @type {RegExp} */
let solo;
/** @type {Promise<unknown>} */
let ready;
let leaving = new AbortController();
/** The address of the screen that is shown, or is on its way. */
let address = "";
/** Set while the newest entry of the history is a dialog's: the address of the entry below it. */
let below = history.state?.below;

/** What the screen that is shown can do, for the app's menu. @type {Actions | undefined} */
export let screenActions;

/** @param {Route[]} all @param {RegExp} withoutServer @param {Promise<unknown>} shell No screen is shown until the top bar is. */
export function startRouter(all, withoutServer, shell) {
  [routes, solo, ready] = [all, withoutServer, shell];
  // A shared link has its route in the path, where the server sees it.
  const { pathname, search } = location;
  if (!isSite && /^\/[gr]\//.test(pathname))
    history.replaceState(null, "", `/#${pathname}${search}`);
  addEventListener("hashchange", () => location.hash !== address && reload());
  addEventListener("popstate", leaveDialogEntry);
  addEventListener("click", (event) => {
    const href = /** @type {Element} */ (event.target).closest?.("a")?.getAttribute("href");
    if (!href?.startsWith("#/") || event.ctrlKey || event.metaKey || event.shiftKey) return;
    // The browser would do nothing for a link to the present address.
    event.preventDefault();
    go(href.slice(2));
  });
  // The app's window has no such shortcut of its own.
  addEventListener("keydown", (event) => {
    if (!event.altKey || event.key !== "ArrowLeft" || isElsewhere(event)) return;
    if (!history.state?.cameFromHere) return;
    event.preventDefault();
    history.back();
  });
  return reload();
}

/** Shows the screen for the present address anew. */
export async function reload() {
  leaving.abort();
  leaving = new AbortController();
  const { signal } = leaving;
  const isOther = address !== location.hash;
  address = location.hash;
  // A link that ended a sentence may come with its full stop, or the Chinese one.
  const [, path, query] =
    address.replace(/(\.|%E3%80%82)+$/, "").match(/^#?\/?(.*?)\/?(?:\?(.*))?$/) ?? [];
  const route = routes.find((route) => route.path.test(path));
  const main = find(document, "main");
  document.documentElement.classList.toggle("on-stream", Boolean(route?.onStream) && !isSite);
  main.ariaBusy = "true";
  keepEarlyMoves();

  /** @type {Visit["show"]} */
  const show = (screen, { tab, title, actions } = {}) => {
    signal.throwIfAborted();
    takeEarlyMoves();
    main.replaceChildren(screen);
    if (isOther) main.scrollTop = 0;
    if (document.activeElement === document.body) focusHeading(screen);
    main.ariaBusy = null;
    screenActions = actions;
    document.title = `${title ?? find(screen, "h1").textContent} · Tilefold`;
    dispatchEvent(new CustomEvent("tilefold-screen", { detail: tab }));
  };
  const visit = { signal, show, query: new URLSearchParams(query) };

  for (let failures = 0; !signal.aborted; failures++) {
    try {
      await ready;
      if (!route) throw new Problem("noSuchAddress");
      if (isSite && !solo.test(path)) throw new Problem("notOnSite");
      if (!route.onStream) await findKey();
      signal.throwIfAborted();
      return await route.open(visit, ...(path.match(route.path) ?? []).slice(1));
    } catch (error) {
      if (signal.aborted) return;
      if (isRefusedKey(error)) {
        replaceRefusedKey();
        await reload();
        return void toast(t("keyReplaced"), { label: t("close"), press() {}, stays: true });
      }
      const temporary = isTemporary(error);
      if (failures === 0 || !temporary) showFailure(visit, error);
      if (!temporary) return;
      await sleep(REOPEN_MS);
      await untilReachable();
    }
  }
}

/** @param {Visit} visit @param {unknown} error */
export function showFailure({ signal, show }, error) {
  const temporary = isTemporary(error);
  const isOffline = error instanceof Refused && error.code === "unreachable";
  const screen = message(t(isOffline ? "needsServer" : "cannotOpen"), explain(error));
  screen.append(
    build(
      temporary
        ? html`<div class="stack"><p class="muted">${t("retrying")}</p>
            <p><button type="button" class="primary" data-do="retry">${t("retry")}</button></p></div>`
        : html`<a class="button primary" href="#/">${t("play")}</a>`,
    ),
  );
  show(screen, { actions: new Actions(screen, signal, { retry: reload }) });
}

/** A screen that only says something. @param {string} title @param {string} text */
export function message(title, text) {
  const screen = build(
    html`<div class="screen stack message"><h1 data-part="title"></h1><p data-part="text"></p></div>`,
  );
  fill(screen, { title, text });
  return screen;
}

/** Goes to a screen; Back returns. @param {string} route */
export function go(route) {
  const stays = location.hash === `#/${route}`;
  // A dialog's entry in the history is reused, unless the screen has renamed that entry since.
  if (!stays)
    history[below === location.hash ? "replaceState" : "pushState"](
      { cameFromHere: true },
      "",
      `#/${route}`,
    );
  if (!stays) below = undefined;
  closeDialogs();
  toast("");
  return reload();
}

/** Returns to the screen that led here, or goes to `route` if this tab was opened here. @param {string} route */
export const goBack = (route) => (history.state?.cameFromHere ? history.back() : void go(route));

/** Changes the address, but not the screen. @param {string} route */
export function rename(route) {
  // After Back or a link, `hashchange` comes a little later. Renaming meanwhile would undo that step.
  if (location.hash !== address) return;
  history.replaceState(history.state, "", `#/${route}`);
  address = location.hash;
}

/**
 * Adds an entry to the history, so that Back closes a dialog and leaves the screen alone. The entry
 * stays when the dialog is closed in another way, because `history.back()` takes effect later and
 * would race with whatever the dialog leads to.
 */
export function addDialogEntry() {
  if (below !== undefined) return;
  below = location.hash;
  history.pushState({ ...history.state, below }, "");
}

function leaveDialogEntry() {
  const steppedDown = below === location.hash && history.state?.below === undefined;
  below = history.state?.below;
  const closed = closeDialogs();
  if (!steppedDown) return;
  history.replaceState(history.state, "", address);
  if (!closed) history.back();
}

/** Says whether a dialog was open. */
function closeDialogs() {
  const open = [...document.querySelectorAll("dialog")].filter((dialog) => dialog.open);
  for (const dialog of open) dialog.close();
  return open.length > 0;
}
