// Asks for the player's game while the modules load. The server puts this into the shell.

try {
  const key = localStorage.getItem("tilefold.key");
  if (key && /^\/(#\/?)?$/.test(location.pathname + location.hash)) {
    const reply = fetch("/api/me/game", { headers: { authorization: `Bearer ${key}` } });
    window.earlyRequest = { path: "me/game", key, reply: reply.catch(() => undefined) };
  }
} catch {
  // Storage is blocked, so there is no key yet.
}
