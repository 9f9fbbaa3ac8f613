// Saving a game as a file.

import { chunks, request } from "../api.js";
import { desktop } from "../desktop.js";
import { field, fill, find, toast } from "../dom.js";
import { t } from "../words.js";
import { openDialog } from "./dialog.js";

/** @param {string} id @param {number} ply The position that is shown. @param {number} length */
export function openExport(id, ply, length) {
  const cancel = new AbortController();
  const dialog = openDialog("export", async (form) => {
    const { format, ...film } = /** @type {Record<string, string>} */ (Object.fromEntries(form));
    if (Number(film.from) > Number(film.to)) throw new Error(t("badRange"));
    const query = new URLSearchParams(format === "png" ? { at: String(ply) } : film);
    const bar = find(dialog, "progress");
    bar.hidden = false;
    try {
      const response = await request(`games/${id}/replay.${format}?${query}`, {
        signal: cancel.signal,
      });
      const parts = [];
      let bytes = 0;
      for await (const chunk of chunks(response)) {
        parts.push(chunk);
        bytes += chunk.length;
        fill(dialog, { note: t("received", Math.ceil(bytes / 1024)) });
      }
      const name =
        response.headers.get("content-disposition")?.split('"')[1] ?? `tilefold.${format}`;
      // Only a whole file is offered for saving.
      if (!(await save(new Blob(parts), name))) return false;
      toast(
        t(
          !response.headers.has("tilefold-note")
            ? "exported"
            : format === "gif"
              ? "thinned"
              : "rulesLost",
        ),
      );
    } finally {
      bar.hidden = true;
      fill(dialog, { note: "" });
    }
  });
  dialog.addEventListener("close", () => cancel.abort());
  for (const name of ["from", "to"]) field(dialog, name).max = String(length);
  field(dialog, "to").value = String(length);
  const showFilm = () => {
    const other = !find(dialog, "[value=gif]").matches(":checked");
    Object.assign(field(dialog, "film"), { hidden: other, disabled: other });
  };
  dialog.onchange = showFilm;
  showFilm();
}

/** @param {Blob} file @param {string} name */
async function save(file, name) {
  if (desktop) return desktop.save(file, name);
  const href = URL.createObjectURL(file);
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
  return true;
}
