// A link to give away: its whole text, its QR code, and who can open it.

import { inBackground } from "../core/actions.js";
import { request, server } from "../core/api.js";
import { field, find } from "../core/dom.js";

/** @param {Me} me @returns {Word} */
export function reachOf(me) {
  if (me.share?.on) return "reachNetwork";
  const { hostname } = new URL(me.link_base ?? server.url);
  return /^(localhost|127\.[\d.]+|\[::1\])$/.test(hostname) ? "reachLocal" : "reachAnyone";
}

/** Puts the link in the field `link`, and makes the field tall enough. @param {HTMLElement} root @param {string} url */
export function showLink(root, url) {
  const link = field(root, "link");
  link.value = url;
  // Where the style can size the field, it also follows a phone that is turned.
  if (CSS.supports("field-sizing", "content")) return;
  link.style.height = "0";
  link.style.height = `${link.scrollHeight + 3}px`;
}

/** Makes a function that draws the link's code in the image. @param {HTMLElement} root @param {AbortSignal} signal @param {() => string} link */
export function codeDrawer(root, signal, link) {
  const image = find(root, "img");
  return inBackground(signal, async (own) => {
    // The code of the previous link must not be scanned meanwhile.
    image.style.visibility = "hidden";
    const query = new URLSearchParams({ text: link() });
    const svg = await (await request(`qr?${query}`, { signal: own })).text();
    image.setAttribute("src", `data:image/svg+xml,${encodeURIComponent(svg)}`);
    image.style.visibility = "";
  });
}
