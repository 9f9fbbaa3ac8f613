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
{
  const [visit] = /** @type {PerformanceNavigationTiming[]} */ (
    performance.getEntriesByType("navigation")
  );
  const icon = String(document.querySelector("[rel=icon]")?.getAttribute("href"));
  // Never after a reload, or servers of two versions could keep the page reloading.
  if (visit?.transferSize === 0 && visit.type !== "reload")
    fetch(location.href, { cache: "no-cache" })
      .then(async (today) => today.ok && !(await today.text()).includes(icon) && location.reload())
      .catch(() => undefined);
}
