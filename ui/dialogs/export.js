// Saving a game as a file.

import { toast } from "../actions.js";
import { chunks, Problem, request } from "../api.js";
import { desktop } from "../desktop.js";
import { field, fill, part, reveal } from "../dom.js";
import { html } from "../markup.js";
import { recall } from "../storage.js";
import { t } from "../words.js";
import { choice, frame, labelled, openDialog } from "./dialog.js";

const FORMATS = /** @type {const} */ (["tfold", "json", "vrs", "gif", "png", "html"]);

/** @param {Game} game */
function markup({ ply: length, rules }) {
  const about = (/** @type {(typeof FORMATS)[number]} */ format) =>
    t(format === "vrs" && rules === "double" ? "reason_verse_rules" : `${format}About`);
  const whole = (/** @type {string} */ name, /** @type {number[]} */ [min, value, max]) =>
    html`<input name="${name}" type="number" min="${min}" max="${max}" value="${value}" required>`;
  return html`
    <fieldset>
      <legend class="unseen">${t("format")}</legend>
      ${FORMATS.map((format, i) => choice("radio", "format", format, t(format), about(format), i === 0))}
    </fieldset>
    <fieldset class="line" name="film">
      ${labelled("fromMove", whole("from", [0, 0, length]))}
      ${labelled("toMove", whole("to", [0, length, length]))}
      ${labelled("gifSpeed", whole("speed", [1, 10, 50]))}
    </fieldset>
    <progress data-part="working" aria-label="${t("export")}" hidden></progress>
    <p class="muted" role="status" data-part="note"></p>`;
}

/** @param {Game} game At the end of its log. @param {number} ply The position that is shown. */
export function open(game, ply) {
  const { dialog, values } = openDialog(frame(t("export"), markup(game), "save"), {
    async submit(signal) {
      const { format, ...film } = values();
      if (Number(film.from) > Number(film.to)) throw new Problem("reason_bad_range");
      const query = new URLSearchParams(format === "png" ? { at: String(ply) } : film);
      if (recall("theme") === "original") query.set("theme", "original");
      reveal(dialog, { working: true });
      try {
        const response = await request(`games/${game.id}/replay.${format}?${query}`, { signal });
        const file = await receive(response, (kb) => fill(dialog, { note: t("received", kb) }));
        const name =
          response.headers.get("content-disposition")?.split('"')[1] ?? `tilefold.${format}`;
        if (!(await save(file, name, /** @type {Word} */ (format)))) return false;
        const leftOut = format === "gif" ? "thinned" : "rulesLost";
        toast(t(response.headers.has("tilefold-note") ? leftOut : "exported"));
      } finally {
        reveal(dialog, { working: false });
        fill(dialog, { note: "" });
      }
    },
  });
  field(part(dialog, "vrs"), "format").disabled = game.rules === "double";
  const showFilm = () => {
    const other = values().format !== "gif";
    Object.assign(field(dialog, "film"), { hidden: other, disabled: other });
  };
  dialog.onchange = showFilm;
  showFilm();
}

/** Only a whole file is offered for saving. @param {Response} response @param {(kb: number) => void} progress */
async function receive(response, progress) {
  const parts = [];
  let bytes = 0;
  for await (const chunk of chunks(response)) {
    parts.push(chunk);
    bytes += chunk.length;
    progress(Math.ceil(bytes / 1024));
  }
  return new Blob(parts);
}

/** Says whether it was saved. @param {Blob} file @param {string} name @param {Word} format */
async function save(file, name, format) {
  if (desktop) return (await import("../app/files.js")).saveFile(file, name, format);
  const href = URL.createObjectURL(file);
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
  return true;
}
