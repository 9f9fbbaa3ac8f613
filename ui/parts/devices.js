// My devices and their names, for Settings and for both sides of a pairing.

import { get } from "../core/api.js";
import { addWords } from "../core/load.js";
import { t } from "../core/words.js";

addWords("devices");

export const RECOVERY_NAME = "Recovery key";

/** The server names devices in English, such as "Firefox on Android". @param {string} name */
export function deviceName(name) {
  if (name === "The Tilefold app") return t("localDevice");
  if (name === RECOVERY_NAME) return t("recoveryKey");
  if (name === "Another program") return t("unnamedDevice");
  const [, browser, system] = name.match(/^(\w+) on (\w+)$/) ?? [];
  return browser ? t("browserOn", browser, system) : name;
}

/** @param {AbortSignal} signal @returns {Promise<Api.DeviceInfo[]>} */
export const myDevices = async (signal) => (await get("me/devices", signal)).devices;
