// Opening and saving files through the system's dialogs.

import { load } from "../core/load.js";
import { t } from "../core/words.js";
import { ask } from "./tauri.js";

/** @param {Word} word @param {string[]} extensions */
export const filter = (word, ...extensions) => ({ name: t(word), extensions });

/** Imports the files that were chosen, dropped on the app or opened with it. @param {AbortSignal} signal */
export async function importOffered(signal) {
  /** @type {{path: string, name: string}[] | null} */
  const offered = await ask("offered_files");
  if (!offered) return;
  const { importFiles } = await load(import("../dialogs/import/files.js"));
  // The app itself refuses a file that is too large.
  const files = offered.map(({ path, name }) => ({
    name,
    size: 0,
    read: () => /** @type {Promise<ArrayBuffer>} */ (ask("read_file", { path })),
  }));
  await importFiles(files, signal);
}

export function openFiles() {
  const filters = [
    filter("replayFiles", "tfold", "json", "vrs", "txt", "zip", "png", "jpg", "jpeg", "webp"),
    filter("allFiles", "*"),
  ];
  return ask("choose_files", { dialog: { title: t("openTitle"), filters } });
}

export const openFolder = () =>
  ask("choose_folder", { dialog: { title: t("folderTitle"), filters: [] } });

/** Asks where, and says whether it was saved. @param {Blob} file @param {string} name @param {Word} format @returns {Promise<boolean>} */
export async function saveFile(file, name, format) {
  const dialog = { title: t("exportTitle"), name, filters: [filter(format, format)] };
  // The body is the file, and a header holds only ASCII.
  const headers = { dialog: new URLSearchParams({ json: JSON.stringify(dialog) }).toString() };
  return ask("save_file", await file.arrayBuffer(), { headers });
}
