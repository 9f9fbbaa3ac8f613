// Follows one player from game to game.

import { retrying } from "../actions.js";
import { get, Refused } from "../api.js";
import { child } from "../dom.js";
import { Socket } from "./socket.js";

/**
 * @param {string} channel
 * @param {AbortSignal} signal
 * @param {object} screen
 * @param {(game: Game | undefined, signal: AbortSignal) => void} screen.show
 *   Gets each new game once it has been fetched, or nothing while the player has none. The signal
 *   aborts at the next call, so the game before keeps moving until then.
 * @param {(error: unknown) => void} screen.fail The link was withdrawn, or the game cannot be read.
 */
export function follow(channel, signal, { show, fail }) {
  /** @type {string | null | undefined} */
  let wanted;
  let [fetching, shown] = [child(signal), child(signal)];
  const replace = () => {
    shown.abort();
    shown = child(signal);
    return shown.signal;
  };

  /** @param {string | null} id @param {AbortSignal} own */
  async function change(id, own) {
    try {
      const game = id ? await retrying(own, () => get(`games/${id}`, own)) : undefined;
      if (!own.aborted) show(game, replace());
    } catch (error) {
      if (!own.aborted && replace()) fail(error);
    }
  }

  /** @type {Socket<ChannelMessage>} */
  const socket = new Socket(`channels/${encodeURIComponent(channel)}/live`, {
    heard(message) {
      if (message.t === "error" && message.code === "not_found") {
        for (const controller of [fetching, shown]) controller.abort();
        socket.close();
        fail(new Refused(message));
      } else if (message.t === "channel" && message.game !== wanted) {
        wanted = message.game;
        fetching.abort();
        fetching = child(signal);
        change(message.game, fetching.signal);
      }
    },
  });
  signal.throwIfAborted();
  signal.addEventListener("abort", () => socket.close());
  socket.connect();
}
