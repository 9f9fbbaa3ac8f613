// Back up and Restore.

import { attempt } from "../core/actions.js";
import { explain, locate } from "../core/api.js";
import { find } from "../core/dom.js";
import { load } from "../core/load.js";
import { html } from "../core/markup.js";
import { go } from "../core/router.js";
import { t } from "../core/words.js";
import { filter } from "./files.js";
import { ask, tauri } from "./tauri.js";

/** @typedef {{added: number, extended: number, forked: number, kept: number}} Restored */

/** @param {AbortSignal} signal */
export async function backUp(signal) {
  const { inform } = await load(import("../parts/dialog.js"), signal);
  const name = `tilefold-${new Date().toLocaleDateString("sv")}.backup`;
  const filters = [filter("backupFiles", "backup")];
  /** @type {number | null} */
  const games = await ask("back_up", { dialog: { title: t("backUpTitle"), name, filters } });
  if (games !== null) inform(t("backUp"), [t("backedUp", games)]);
}

/** @param {AbortSignal} signal */
export async function restore(signal) {
  const filters = [filter("backupFiles", "backup"), filter("allFiles", "*")];
  /** @type {string | null} */
  const path = await ask("choose_backup", { dialog: { title: t("restoreTitle"), filters } });
  if (path) await restoreFrom(path, signal);
}

export async function offerUnfinishedRestore() {
  /** @type {string | null} */
  const path = await ask("unfinished_restore");
  if (!path) return;
  const { frame, openDialog, paragraphs } = await load(import("../parts/dialog.js"));
  const markup = frame(
    t("unfinishedTitle"),
    paragraphs([t("unfinishedAbout", path)]),
    "finishRestore",
  );
  openDialog(markup, { submit: () => void attempt((signal) => restoreFrom(path, signal)) });
}

/** Asks whether a backup with another key is mine. There is no answer if the player cancels. @param {AbortSignal} signal @returns {Promise<"join" | "gamesOnly" | undefined>} */
async function askWhose(signal) {
  const { choice, frame, openDialog } = await load(import("../parts/dialog.js"), signal);
  const body = html`
    <p>${t("otherKeyInBackup")}</p>
    <fieldset>
      <legend class="unseen">${t("whoseBackup")}</legend>
      ${choice("radio", "whose", "join", t("joinKeys"), t("joinKeysAbout"))}
      ${choice("radio", "whose", "gamesOnly", t("gamesOnly"), t("gamesOnlyAbout"))}
    </fieldset>`;
  return new Promise((resolve) => {
    const { form, values, signal } = openDialog(frame(t("whoseBackup"), body, "restore"), {
      submit: () => resolve(/** @type {"join" | "gamesOnly"} */ (values().whose)),
    });
    // Neither answer is safe to assume, so none is chosen at first.
    const submit = find(form, "[type=submit]");
    submit.toggleAttribute("disabled", true);
    form.onchange = () => submit.removeAttribute("disabled");
    signal.addEventListener("abort", () => resolve(undefined));
  });
}

/** @param {string} path @param {AbortSignal} signal */
async function restoreFrom(path, signal) {
  const { inform, openDialog } = await load(import("../parts/dialog.js"), signal);
  // A file that cannot be read fails again in the restore, which says why.
  const hasOtherKey = await ask("backup_has_other_key", { path }).catch(() => undefined);
  const whose = hasOtherKey && (await askWhose(signal));
  if (hasOtherKey && !whose) return;
  // A key is joined only if the player has said so.
  const gamesOnly = hasOtherKey !== false && whose !== "join";
  const waiting = openDialog(html`
    <h2>${t("restoring")}</h2>
    <progress aria-label="${t("restoring")}"></progress><p class="error" data-part="error"></p>`);
  // The library is closed meanwhile, so there is nothing to go back to.
  waiting.dialog.oncancel = (event) => event.preventDefault();
  /** @type {import("@tauri-apps/api/core").Channel<[done: number, total: number]>} */
  const progress = new tauri.core.Channel();
  progress.onmessage = ([value, max]) =>
    Object.assign(find(waiting.dialog, "progress"), { max, value });
  try {
    /** @type {Restored} */
    const { added, extended, forked, kept } = await ask("restore", { path, progress, gamesOnly });
    // The restore stopped the app's server, and this starts it again.
    await locate();
    await go("library");
    inform(t("restored"), [
      t("restoredAdded", added),
      extended && t("restoredExtended", extended),
      forked && t("restoredForked", forked),
      kept && t("restoredKept", kept),
    ]);
  } catch (error) {
    waiting.close();
    await locate();
    inform(t("restoreTitle"), [explain(error)]);
  }
}
