// The desktop app, if the page is in it.
// A window that shows another server's page has `__TAURI__` too, but may run no command.

const inApp = location.protocol === "tauri:" || location.hostname === "tauri.localhost";
const tauri = inApp ? window.__TAURI__ : undefined;

/** `ask` runs a command of src-tauri/src. One that fails gives an object like the server's errors. */
export const desktop = tauri && { tauri, ask: tauri.core.invoke };
