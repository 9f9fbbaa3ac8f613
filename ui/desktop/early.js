// Asks for the app's server and the player's game while the modules load. It is put into the app's shell.

window.earlyConnection = window.__TAURI__?.core
  .invoke("connect")
  .then((/** @type {Connection} */ { url, key }) => {
    if (/^(#\/?)?$/.test(location.hash)) {
      const reply = fetch(`${url}api/me/game`, { headers: { authorization: `Bearer ${key}` } });
      window.earlyRequest = { path: "me/game", key, reply: reply.catch(() => undefined) };
    }
    return { url, key };
  })
  // The page then asks again, and says what is wrong.
  .catch(() => undefined);
