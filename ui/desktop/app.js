// What the page does only in the desktop app.

import { attempt } from "../core/actions.js";
import { sleep } from "../core/dom.js";
import { loadStrings, t } from "../core/words.js";
import { offerUnfinishedRestore } from "./backups.js";
import { importOffered } from "./files.js";
import { restoreZoom, showMenu } from "./menu.js";
import { ask, tauri } from "./tauri.js";

/** Time for the first screen to be painted, and to join its game. */
const SETTLE_MS = 150;
/** If that screen takes longer, the menu comes first. */
const PATIENCE_MS = 1000;

async function translate() {
  await ask("set_failure_text", { text: t("failed") });
  await showMenu();
}

/** @param {Promise<unknown>} ready The language is loaded. @param {Promise<unknown>} started The first screen is shown. */
export async function startApp(ready, started) {
  await ready;
  await loadStrings("app");
  addEventListener("tilefold-language", () => attempt(translate));
  // The window takes dropped files itself, so the page gets none of the usual drag events.
  tauri.webview.getCurrentWebview().onDragDropEvent(({ payload: { type } }) => {
    document.body.classList.toggle("dropping", type === "enter" || type === "over");
  });
  await restoreZoom();
  // Each item of the menu is a call to the app, which would hold up the first board.
  await Promise.race([started.then(() => sleep(SETTLE_MS)), sleep(PATIENCE_MS)]);
  await translate();
  await started;
  addEventListener("tilefold-files", () => attempt(importOffered));
  await attempt(importOffered);
  await offerUnfinishedRestore();
}
