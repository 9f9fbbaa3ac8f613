// Installing the page on a device: its service worker, the browser's offer, and lasting storage.

import { desktop } from "./desktop.js";
import { draftOf, keepDraft } from "./drafts.js";
import { fileUrl } from "./load.js";
import { isSite } from "./site.js";
import { recall } from "./storage.js";

/** The first screen and the first moves have the network to themselves. */
const REGISTER_AFTER_MS = 2000;

/** There is none on plain HTTP, nor in some private windows. */
export const serviceWorkers = desktop ? undefined : navigator.serviceWorker;

export const isInstalled = () => matchMedia("(display-mode: standalone)").matches;

/** The browser's offer to install the page, while it can be taken. @type {InstallOffer | undefined} */
export let installOffer;

export async function install() {
  const offer = installOffer;
  installOffer = undefined;
  await offer?.prompt();
}

/** Asks the browser not to clear the games when it wants room. Firefox asks the player. */
export const askToPersist = () => void navigator.storage?.persist?.().catch(() => {});

/** That is between two screens, once there are games to lose that may be nowhere else. */
function persistIfFitting() {
  const mayBeOnlyCopy = isSite || isInstalled() || !navigator.onLine;
  if (!mayBeOnlyCopy || !recall("experienced") || draftOf("askedToPersist")) return;
  keepDraft("askedToPersist", true);
  askToPersist();
}

function register() {
  // The page works as well without, as long as it is online.
  serviceWorkers?.register(fileUrl("../../service-worker.js")).catch(() => {});
}

/** Call it once the first screen is shown. */
export function startInstalling() {
  // Streaming software shows one screen, and always online.
  if (desktop || document.documentElement.classList.contains("on-stream")) return;
  setTimeout(register, REGISTER_AFTER_MS);
  addEventListener("online", register);
  addEventListener("appinstalled", askToPersist);
  addEventListener("tilefold-screen", persistIfFitting);
}

// Settings makes the offer, in place of a banner over the game.
addEventListener("beforeinstallprompt", (event) => {
  event.preventDefault();
  installOffer = /** @type {InstallOffer} */ (event);
});
