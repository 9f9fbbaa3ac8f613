// Tauri's API, for the modules of this folder. They are only loaded in the app.

import { desktop } from "../core/desktop.js";

export const { tauri, ask } = /** @type {NonNullable<typeof desktop>} */ (desktop);
