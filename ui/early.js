// What cannot wait for the modules. The server puts this into the shell.

// Asks for the player's game.
try {
  const key = localStorage.getItem("tilefold.key");
  const hasServer = !document.documentElement.hasAttribute("data-site");
  if (key && hasServer && /^\/(#\/?)?$/.test(location.pathname + location.hash)) {
    const reply = fetch("/api/me/game", { headers: { authorization: `Bearer ${key}` } });
    window.earlyRequest = { path: "me/game", key, reply: reply.catch(() => undefined) };
  }
} catch {
  // Storage is blocked, so there is no key yet.
}

/**
 * Reloads the page if the server has another version than this shell, whose files it then refuses.
 * The icon's address has the shell's version.
 * @param {boolean} always Reload even if the versions agree, because a module has failed to load.
 */
async function renewShell(always) {
  const icon = String(document.querySelector("[rel=icon]")?.getAttribute("href"));
  for (;;) {
    const today = await fetch(location.href, { cache: "no-cache" })
      .then((reply) => (reply.ok ? reply.text() : ""))
      .catch(() => "");
    if (today.includes(icon) && !always) return;
    // Waits for a server that is down, and for whatever objects to leaving, such as unsaved moves.
    if (today && dispatchEvent(new Event("beforeunload", { cancelable: true })))
      return location.reload();
    await new Promise((resolve) => setTimeout(resolve, 2000));
  }
}

{
  const [visit] = /** @type {PerformanceNavigationTiming[]} */ (
    performance.getEntriesByType("navigation")
  );
  // A shell from the browser's cache or the service worker may be from before an upgrade. It is not checked after a
  // reload, or servers of two versions could keep the page reloading.
  if (
    (visit?.transferSize === 0 || navigator.serviceWorker?.controller) &&
    visit?.type !== "reload"
  )
    renewShell(false);
  // Without its first modules, the page would stay blank.
  const onError = (/** @type {Event} */ { target }) =>
    target instanceof HTMLScriptElement && setTimeout(renewShell, 2000, true);
  addEventListener("error", onError, { capture: true });
}
