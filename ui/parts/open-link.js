// Opening a link that was pasted. Files and pasted replays are in dialogs/import/.

import { Problem, server } from "../core/api.js";
import { desktop } from "../core/desktop.js";
import { me } from "../core/me.js";
import { go } from "../core/router.js";

/** An address among other words, with or without its `http://`. */
const LINK = /(https?:\/\/)?(?:[\w.-]+|\[[\da-f:]+\])(:\d+)?\/[!-~]+/i;

/** The paths of the page's screens that are worth a link. */
const ROUTE = /^\/(([gpr]|pair)\/|(new|board|drill)\?|daily\b)/;

/** Opens a link to Tilefold: here if it is this server's, and otherwise apart from this page. @param {string} text */
export async function openLink(text) {
  const [found = "", scheme, port] =
    text.slice(Math.max(0, text.search(/https?:\/\//i))).match(LINK) ?? [];
  // A link that ended a sentence often comes with its full stop.
  const bare = found.replace(/[.,;!)"'>]+$/, "");
  const href = scheme ? bare : `${port ? "http" : "https"}://${bare}`;
  // An anchor parses without throwing, also in a Safari that lacks `URL.canParse`.
  const link = Object.assign(document.createElement("a"), { href });
  const route = link.hash.slice(1) || link.pathname + link.search;
  if (!ROUTE.test(route)) throw new Problem("notALink");
  if ([server.url, me?.link_base].includes(`${link.origin}/`)) go(route.slice(1));
  else if (desktop) await desktop.ask("open_link", { url: link.href });
  else window.open(link.href, "_blank", "noopener");
}
