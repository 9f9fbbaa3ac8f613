// The way of a screenshot from any screen to Set up.

import { Refused } from "../core/api.js";
import { go } from "../core/router.js";
import { Opener } from "./opener.js";

/** As `tilefold_picture::MAX_BYTES`. */
const MAX_BYTES = 32 * 2 ** 20;

/** What is kept of the picture on each side of a board, as a share of the board. */
const MARGIN = 0.04;

/** The width of that part, in pixels. */
const KEPT_WIDTH = 720;

/** A board in a picture, with that part of the picture. @typedef {Api.Reading & {picture?: HTMLCanvasElement}} Seen */

/** @type {((boards: Seen[]) => void) | undefined} */
let taker;
/** @type {Seen[] | undefined} */
let waiting;

/** @param {ImageBitmap} picture @param {number[]} area */
function cutOut(picture, [left, top, width, height]) {
  const [across, down] = [width * picture.width, height * picture.height];
  const scale = KEPT_WIDTH / (across * (1 + 2 * MARGIN));
  const canvas = document.createElement("canvas");
  Object.assign(canvas, { width: KEPT_WIDTH, height: Math.round((KEPT_WIDTH * down) / across) });
  const [x, y] = [MARGIN * across - left * picture.width, MARGIN * down - top * picture.height];
  const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  context.imageSmoothingQuality = "high";
  context.drawImage(picture, x * scale, y * scale, picture.width * scale, picture.height * scale);
  return canvas;
}

/** @param {ArrayBuffer} file @param {AbortSignal} signal @returns {Promise<Seen[]>} */
async function readScreenshot(file, signal) {
  if (file.byteLength > MAX_BYTES)
    throw new Refused({ code: "too_large", reason: "picture_too_large" });
  const opener = new Opener(signal);
  const boards = await opener.ask("picture", file).finally(() => opener.close());
  // The browser decodes only a picture that the reader has found to be within the limits.
  const picture = await createImageBitmap(new Blob([file])).catch(() => undefined);
  const seen = boards.map(({ area, ...board }) => ({
    ...board,
    picture: picture && area && cutOut(picture, area),
  }));
  picture?.close();
  signal.throwIfAborted();
  return seen;
}

/** Reads a picture, and shows its board under Set up. @param {ArrayBuffer} file @param {AbortSignal} signal */
export async function showScreenshot(file, signal) {
  const boards = await readScreenshot(file, signal);
  if (taker) return taker(boards);
  waiting = boards;
  await go("board");
}

/** The boards of the screenshot that Set up was opened for, if it was. */
export function waitingScreenshot() {
  const boards = waiting;
  waiting = undefined;
  return boards;
}

/** While Set up is open, a screenshot is one more edit. @param {(boards: Seen[]) => void} take @param {AbortSignal} signal */
export function takeScreenshots(take, signal) {
  taker = take;
  signal.addEventListener("abort", () => {
    if (taker === take) taker = undefined;
  });
}
