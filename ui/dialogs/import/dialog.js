// The ways into the library: files, a folder, and text, which is shown before it is stored.

import { attempt } from "../../core/actions.js";
import { explain, isTemporary, request } from "../../core/api.js";
import { desktop } from "../../core/desktop.js";
import { child, field, find, part, sleep } from "../../core/dom.js";
import { load } from "../../core/load.js";
import { draw, html, textButton } from "../../core/markup.js";
import { joined, kindOf, t } from "../../core/words.js";
import { Board } from "../../parts/board.js";
import { frame, labelled, openDialog } from "../../parts/dialog.js";
import { openLink } from "../../parts/open-link.js";
import { importFiles, routeToSetUp, showImported, upload } from "./files.js";
import { chosenFiles, droppedFiles } from "./folders.js";

/** Text is looked at when typing has paused for this long. */
const TYPING_MS = 250;

const isLink = (/** @type {string} */ text) => /^\s*https?:(?!.*2048verse\.com\/p\/)/.test(text);

const choosers = () => html`
  <div class="line choosers">
    ${textButton("files", "chooseFiles")}${textButton("folder", "chooseFolder")}
    <input type="file" name="files" multiple hidden><input type="file" name="folder" webkitdirectory hidden>
  </div>
  <p class="muted">${t("importFormats")}</p>`;

/** @param {Api.Preview} found */
function previewOf(found) {
  const { cells, size, ply, score, title } = found;
  return html`
    <div class="card pasted">
      <div class="stage" data-size="${size}" data-cells="${cells}"></div>
      <div class="stack">
        ${title && html`<b dir="auto">${title}</b>`}
        <p>${joined(t(ply ? "aGame" : "aPosition"), kindOf(found))}</p>
        <p class="muted">${joined(ply > 0 && t("moves", ply), score > 0 && t("pointCount", score))}</p>
        ${ply === 0 && html`<a href="#/${routeToSetUp(found)}">${t("studyPasted")}</a>`}
      </div>
    </div>`;
}

/** @param {string} [pasted] With it, the dialog is only about that text. */
export function open(pasted) {
  const body = html`
    ${pasted === undefined && choosers()}
    ${labelled(pasted === undefined ? "pasteHere" : "pasted", html`<textarea name="text" class="paste" rows="4" spellcheck="false" autocapitalize="off" autocomplete="off"></textarea>`)}
    <div role="status" data-part="preview"></div>`;
  /** The text that the submit button stands for. @type {string | undefined} */
  let shown;

  const choose = (/** @type {"files" | "folder"} */ what) => async () => {
    if (!desktop) return field(dialog, what).click();
    const app = await load(import("../../desktop/files.js"));
    close();
    attempt(what === "files" ? app.openFiles : app.openFolder);
  };
  const { dialog, close, signal } = openDialog(frame(t("importTitle"), body, "importText"), {
    files: choose("files"),
    folder: choose("folder"),
    async submit(signal) {
      // After a failure that may pass, this button looks again.
      if (shown !== box.value) return look(0).then(() => false);
      if (isLink(shown)) await openLink(shown);
      else showImported(await upload(shown, signal));
    },
  });
  const [box, preview] = [field(dialog, "text"), part(dialog, "preview")];
  const submit = find(dialog, "[type=submit]");

  let looking = child(signal);
  /** @param {number} delay */
  async function look(delay) {
    looking.abort();
    looking = child(signal);
    const [own, text] = [looking.signal, box.value];
    /** @param {Markup | ""} markup @param {Word} [action] What the button then does. */
    const show = (markup, action) => {
      if (own.aborted) return;
      draw(preview, markup);
      submit.textContent = t(action ?? "importText");
      submit.toggleAttribute("disabled", !action);
      if (action && action !== "retry") shown = text;
    };
    shown = undefined;
    submit.toggleAttribute("disabled", true);
    if (!text.trim() || isLink(text)) return show("", isLink(text) ? "open" : undefined);
    await sleep(delay);
    try {
      const options = { method: "POST", body: text, signal: own };
      /** @type {Api.Preview} */
      const found = await (await request("replays/preview", options)).json();
      show(previewOf(found), found.ply || found.over ? "importText" : "playPasted");
      const stage = /** @type {HTMLElement | null} */ (preview.querySelector(".stage:empty"));
      if (stage) new Board(stage, found.size).show(found.cells);
    } catch (error) {
      show(html`<p class="error">${explain(error)}</p>`, isTemporary(error) ? "retry" : undefined);
    }
  }

  box.oninput = () => look(TYPING_MS);
  for (const input of dialog.querySelectorAll("input"))
    input.onchange = () => {
      const files = chosenFiles(input.files ?? []);
      close();
      attempt((signal) => importFiles(files, signal));
    };
  box.value = pasted ?? "";
  // A phone would put its keyboard over the preview.
  if (pasted) find(dialog, "[data-do=close]").focus();
  look(0).then(() => pasted && shown && submit.focus());
}

/** @param {File[]} files @param {string} text @param {AbortSignal} signal */
export function importPasted(files, text, signal) {
  // A picture that is copied from a page may come with its address as text.
  if (files.length > 0) return importFiles(chosenFiles(files), signal);
  if (isLink(text)) return openLink(text);
  if (text.trim()) open(text);
}

/** @param {Parameters<typeof droppedFiles>} dropped @param {AbortSignal} signal */
export const importDropped = async (dropped, signal) =>
  importFiles(await droppedFiles(...dropped), signal);
