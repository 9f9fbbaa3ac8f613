// Opening a link that was pasted. Files and pasted replays are in dialogs/import/.

import { Problem, server } from "../core/api.js";
import { desktop } from "../core/desktop.js";
import { me } from "../core/me.js";
import { go } from "../core/router.js";

/** Opens a link to a game: here if it is this server's, and otherwise apart from this page. @param {string} text */
export async function openLink(text) {
  // A link that ended a sentence often comes with its full stop.
  const bare = text.trim().replace(/[.,;!)。，；！）]+$/, "");
  // An anchor parses without throwing, also in a Safari that lacks `URL.canParse`.
  const link = Object.assign(document.createElement("a"), { href: bare });
  const route = link.hash.slice(1) || link.pathname + link.search;
  if (!/^https?:\/\//i.test(bare) || !/^\/([gpr]\/|pair\/|new\?)/.test(route))
    throw new Problem("notALink");
  if ([server.url, me?.link_base].includes(`${link.origin}/`)) go(route.slice(1));
  else if (desktop) await desktop.ask("open_link", { url: link.href });
  else window.open(link.href, "_blank", "noopener");
}
