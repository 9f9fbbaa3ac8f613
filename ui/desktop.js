// The desktop app's commands. A window on another server's page has the object, but no rights.

const inApp = location.protocol === "tauri:" || location.hostname === "tauri.localhost";
const core = inApp ? window.__TAURI__?.core : undefined;

export const desktop = core && {
  /** Starts the server if none is running. @returns {Promise<{url: string, key: string}>} */
  connect: () => core.invoke("connect"),

  /** Imports the files that were dropped on the app or opened with it. @returns {Promise<Imported[]>} */
  importFiles: () => core.invoke("import_files"),

  /** @param {string} url @returns {Promise<void>} */
  openLink: (url) => core.invoke("open_link", { url }),

  /** Asks where, and says whether it was saved. @param {Blob} file @param {string} name @returns {Promise<boolean>} */
  save: async (file, name) =>
    core.invoke("save_file", await file.arrayBuffer(), { headers: { name } }),
};
