// Whether this page is the static site, which `scripts/site` writes and which has no server.

export const isSite = document.documentElement.hasAttribute("data-site");
