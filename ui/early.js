// What cannot wait for the modules. The server puts this into the shell.

// Asks for the player's game.
try {
  const key = localStorage.getItem("tilefold.key");
  if (key && /^\/(#\/?)?$/.test(location.pathname + location.hash)) {
    const reply = fetch("/api/me/game", { headers: { authorization: `Bearer ${key}` } });
    window.earlyRequest = { path: "me/game", key, reply: reply.catch(() => undefined) };
  }
} catch {
  // Storage is blocked, so there is no key yet.
}

// A shell that the browser has kept may be from before an upgrade. The icon's address has its version.
(async () => {
  const [visit] = /** @type {PerformanceNavigationTiming[]} */ (
    performance.getEntriesByType("navigation")
  );
  // Never after a reload, or servers of two versions could keep the page reloading.
  if (visit?.transferSize !== 0 || visit.type === "reload") return;
  const icon = String(document.querySelector("[rel=icon]")?.getAttribute("href"));
  for (;;) {
    const today = await fetch(location.href, { cache: "no-cache" })
      .then((reply) => (reply.ok ? reply.text() : ""))
      .catch(() => "");
    if (today.includes(icon)) return;
    // It waits for a server that is down, and for whatever objects to leaving, such as unsaved moves.
    if (today && dispatchEvent(new Event("beforeunload", { cancelable: true })))
      return location.reload();
    await new Promise((resolve) => setTimeout(resolve, 2000));
  }
})();
