// Replays and links that come in: by file, by drop and by paste.

import { request, server } from "./api.js";
import { desktop } from "./desktop.js";
import { openDialog } from "./dialogs/dialog.js";
import { attempt, fill, make, part, toast } from "./dom.js";
import { isElsewhere } from "./input.js";
import { go } from "./router.js";
import { explain, t } from "./words.js";

/** The server refuses more too, but may close the connection before the page has heard why. */
const MAX_FILE_MIB = 128;

/** One bad file does not stop the others. @param {File[]} files */
export async function importFiles(files) {
  /** @type {Imported[]} */
  const results = [];
  for (const file of files) {
    toast(t("importing", file.name));
    try {
      if (file.size > MAX_FILE_MIB * 2 ** 20) throw new Error(t("fileTooLarge", MAX_FILE_MIB));
      const response = await request("replays", { method: "POST", body: await file.arrayBuffer() });
      results.push({ game: await response.json() });
    } catch (error) {
      results.push({ error: file.name + t("colon") + explain(error) });
    }
  }
  await present(results);
}

/** @param {Imported[]} results */
async function present(results) {
  const games = results.flatMap(({ game }) => game ?? []);
  const errors = results.flatMap(({ error }) => error ?? []);
  if (results.length > 0) toast(errors.length > 0 ? "" : t("importedGames", games.length));
  // A bare position opens for play, and a game with moves as a replay.
  if (games.length === 1)
    await go(games[0].ply ? `g/${games[0].id}/${games[0].ply}` : `g/${games[0].id}`);
  if (games.length > 1) await go("library");
  if (errors.length === 0) return;
  const dialog = openDialog("import");
  fill(dialog, { summary: t("importedSome", games.length, results.length) });
  part(dialog, "problems").append(...errors.map((error) => make("p", { class: "error" }, error)));
}

/** Opens a link to a game: here if it is this server's, and otherwise apart from this page. @param {string} text */
export async function openLink(text) {
  const link = URL.canParse(text) ? new URL(text) : undefined;
  if (!link?.protocol.startsWith("http") || !/^#\/(g\/|p\/|new\?)/.test(link.hash))
    throw new Error(t("notALink"));
  if (`${link.origin}/` === server.url) await go(link.hash.slice(2));
  else if (desktop) await desktop.openLink(link.href);
  else window.open(link, "_blank", "noopener");
}

export function acceptImports() {
  addEventListener("paste", (event) => {
    if (isElsewhere(event) || !event.clipboardData) return;
    const [files, text] = [[...event.clipboardData.files], event.clipboardData.getData("text")];
    if (/^\s*https?:/.test(text)) attempt(() => openLink(text.trim()));
    else if (files.length > 0 || text)
      attempt(() => importFiles(files.length > 0 ? files : [new File([text], t("pasted"))]));
  });
  for (const type of /** @type {const} */ (["dragover", "dragleave", "drop"])) {
    addEventListener(type, (event) => {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      document.body.classList.toggle("dropping", type === "dragover");
      const files = [...event.dataTransfer.files];
      if (type === "drop") attempt(() => importFiles(files));
    });
  }
  // The app takes dropped and opened files itself, and says when it has some.
  const fromApp = () => attempt(async () => present((await desktop?.importFiles()) ?? []));
  addEventListener("tilefold-files", fromApp);
  fromApp();
}
