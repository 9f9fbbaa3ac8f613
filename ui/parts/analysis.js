// Asking for the analysis of a game, and reading it as it comes.

import { chunks, Refused, request } from "../core/api.js";

/** @typedef {{done: number, total: number, draft?: Analysis, moves?: Graded[]}} Progress `moves` are final. */

/**
 * @param {string} id @param {number} from The stretch around this ply is graded first.
 * @param {AbortSignal} signal @param {(progress: Progress) => void} onProgress
 * @returns {Promise<Analysis>}
 */
export async function analysisOf(id, from, signal, onProgress) {
  const decoder = new TextDecoder();
  const query = from > 0 ? `?from=${from}` : "";
  let text = "";
  for await (const chunk of chunks(
    await request(`games/${id}/analysis${query}`, { method: "POST", signal }),
  )) {
    // Only the new part is searched, since one line may have megabytes.
    const lines = decoder.decode(chunk, { stream: true }).split("\n");
    lines[0] = text + lines[0];
    text = lines.pop() ?? "";
    for (const line of lines.map((line) => JSON.parse(line))) {
      if ("accuracy" in line) return line;
      onProgress(line);
    }
  }
  throw new Refused({ code: "unreachable" });
}
