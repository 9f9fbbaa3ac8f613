// Replays and links that come in: by file, by drop and by paste.

import { toast } from "./actions.js";
import { explain, Problem, Refused, request, server } from "./api.js";
import { desktop } from "./desktop.js";
import { dialog } from "./load.js";
import { me } from "./me.js";
import { go } from "./router.js";
import { t } from "./words.js";

/** The server refuses more too, but may close the connection before the page has heard why. */
const MAX_FILE_MIB = 128;

/** One bad file does not stop the others. @param {Pick<File, "name" | "size" | "arrayBuffer">[]} files @param {AbortSignal} signal */
export async function importFiles(files, signal) {
  if (files.length === 0) return;
  /** @type {Game[]} */
  const games = [];
  const errors = [];
  for (const file of files) {
    toast(t("importing", file.name));
    try {
      if (file.name.endsWith(".backup")) throw new Problem("isBackup");
      if (file.size > MAX_FILE_MIB * 2 ** 20)
        throw new Refused({
          code: "too_large",
          reason: "file_too_large",
          params: { mib: MAX_FILE_MIB },
        });
      const body = await file.arrayBuffer();
      games.push(await (await request("replays", { method: "POST", body, signal })).json());
    } catch (error) {
      signal.throwIfAborted();
      errors.push(file.name + t("colon") + explain(error));
    }
  }
  // Going to another screen cancels the actions of this one, so the dialog's code is fetched first.
  const inform = errors.length > 0 && (await dialog("dialog", signal)).inform;
  // A bare position opens for play, and a game with moves as a replay.
  const route = ({ id, ply } = games[0]) => (ply ? `g/${id}/${ply}` : `g/${id}`);
  if (games.length > 0) await go(games.length === 1 ? route() : "library");
  toast(inform ? "" : t("importedGames", games.length));
  if (inform)
    inform(t("importTrouble"), [t("importedSome", games.length, files.length), ...errors]);
}

/** Opens a link to a game: here if it is this server's, and otherwise apart from this page. @param {string} text */
export async function openLink(text) {
  // A link that ended a sentence often comes with its full stop.
  const bare = text.trim().replace(/[.,;!)。，；！）]+$/, "");
  // An anchor parses without throwing, also in a Safari that lacks `URL.canParse`.
  const link = Object.assign(document.createElement("a"), { href: bare });
  const route = link.hash.slice(1) || link.pathname + link.search;
  if (!/^https?:\/\//i.test(bare) || !/^\/([gpr]\/|new\?)/.test(route))
    throw new Problem("notALink");
  if ([server.url, me?.link_base].includes(`${link.origin}/`)) go(route.slice(1));
  else if (desktop) await desktop.ask("open_link", { url: link.href });
  else window.open(link.href, "_blank", "noopener");
}

/** @param {File[]} files @param {string} text @param {AbortSignal} signal */
export function importPasted(files, text, signal) {
  if (/^\s*https?:/.test(text)) return openLink(text);
  return importFiles(files.length > 0 || !text ? files : [new File([text], t("pasted"))], signal);
}
