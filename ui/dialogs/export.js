// Saving a game as a file, and copying a picture of it.

import { inBackground, toast } from "../core/actions.js";
import { explain, get, Problem, Refused } from "../core/api.js";
import { field, fill, find, part, reveal } from "../core/dom.js";
import { html, textButton } from "../core/markup.js";
import { isSite } from "../core/site.js";
import { t } from "../core/words.js";
import { choice, frame, labelled, openDialog } from "../parts/dialog.js";
import { nameOf, receive, requestFile, save } from "./saving.js";

/** Pictures are drawn by the server. */
const FORMATS = /** @type {const} */ (["tfold", "json", "vrs", "gif", "png", "html"]).filter(
  (format) => !(isSite && (format === "gif" || format === "png")),
);

/** @param {number} length @param {number[]} range @param {Coaching} [coaching] */
function markup(length, [from, to], coaching) {
  const whole = (/** @type {string} */ name, /** @type {number[]} */ [min, value, max]) =>
    html`<input name="${name}" type="number" min="${min}" max="${max}" value="${value}" required>`;
  return html`
    <div class="posting needs-server">
      ${textButton("position", "copyPosition")}${textButton("summary", "copySummary")}
    </div>
    ${coaching && !isSite && choice("checkbox", "coached", "on", t("pictureCoached"), coaching.caption)}
    <p class="news" role="status" data-part="copied"></p>
    <fieldset>
      <legend class="unseen">${t("format")}</legend>
      ${FORMATS.map((format, i) => choice("radio", "format", format, t(format), t(`${format}About`), i === 0))}
    </fieldset>
    <fieldset class="line" name="film">
      ${labelled("fromMove", whole("from", [0, from, length]))}
      ${labelled("toMove", whole("to", [0, to, length]))}
      ${labelled("gifSpeed", html`<input name="speed" type="number" min="0.1" max="50" step="any" value="10" required>`)}
    </fieldset>
    <progress data-part="working" aria-label="${t("export")}" hidden></progress>
    <p class="muted news" role="status" data-part="note"></p>`;
}

/**
 * @param {Game} game At the end of its log.
 * @param {number} ply The position that is shown.
 * @param {{range?: number[], coaching?: Coaching}} [shown] The stretch that is in view, if it is not the
 *   whole game, and the coach's word on the position.
 */
export function open(game, ply, { range, coaching } = {}) {
  const position = () => ({ at: String(ply), ...(values().coached && coaching) });

  /** Browsers allow copying only during a click. @param {string} file @param {Record<string, string>} query @param {AbortSignal} signal */
  async function copyPicture(file, query, signal) {
    fill(dialog, { copied: "" });
    const picture = requestFile(`games/${game.id}/${file}`, query, signal).then(receive);
    const [copied] = await Promise.all([toClipboard(picture), picture]);
    if (copied || (await save(await picture, "png", `tilefold-${game.id}.png`)))
      fill(dialog, { copied: t(copied ? "pictureCopied" : "pictureSaved") });
  }

  const body = markup(game.ply, range ?? [0, game.ply], coaching);
  const { dialog, values, signal } = openDialog(frame(t("export"), body, "save"), {
    position: (signal) => copyPicture("replay.png", position(), signal),
    summary: (signal) => copyPicture("card.png", { lang: document.documentElement.lang }, signal),
    async submit(signal) {
      const { format, coached: _, ...film } = values();
      if (Number(film.from) > Number(film.to)) throw new Problem("reason_bad_range");
      const query = format === "png" ? position() : film;
      reveal(dialog, { working: true });
      try {
        const response = await requestFile(`games/${game.id}/replay.${format}`, query, signal);
        const file = await receive(response, (kb) => fill(dialog, { note: t("received", kb) }));
        if (!(await save(file, /** @type {Word} */ (format), nameOf(response)))) return false;
        const leftOut = format === "gif" ? "thinned" : "rulesLost";
        toast(t(response.headers.has("tilefold-note") ? leftOut : "exported"));
      } finally {
        reveal(dialog, { working: false });
        fill(dialog, { note: "" });
      }
    },
  });
  const showFilm = () => {
    const other = values().format !== "gif";
    Object.assign(field(dialog, "film"), { hidden: other, disabled: other });
  };
  dialog.onchange = showFilm;
  showFilm();
  // Of the formats, only the picture can carry them.
  if (coaching && !isSite)
    field(dialog, "coached").oninput = () =>
      values().coached && field(part(dialog, "png"), "format").click();
  // Enter saves the usual file, as it would without the buttons above.
  field(dialog, "format").focus({ preventScroll: true });

  inBackground(signal, async (own) => {
    /** @type {Api.Exports} */
    const { refused } = await get(`games/${game.id}/exports`, own);
    for (const format of FORMATS.filter((format) => refused[format])) {
      const radio = field(part(dialog, format), "format");
      if (radio.checked) field(dialog, "format").checked = true;
      radio.disabled = true;
      find(part(dialog, format), "small").textContent = explain(new Refused(refused[format]));
    }
  })();
}

/** Says whether the picture was copied. A page on plain HTTP has no clipboard. @param {Promise<Blob>} picture */
async function toClipboard(picture) {
  try {
    // WebKit allows the write only within the click, but lets its content come later.
    await navigator.clipboard.write([new ClipboardItem({ "image/png": picture })]);
    return true;
  } catch {
    return false;
  }
}
