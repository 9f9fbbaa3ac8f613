// Soft sounds, made on the spot so that there is nothing to download.

import { exponentOf } from "./board.js";

/** Semitones of a pentatonic scale, in which any notes go well together. */
const SCALE = [0, 2, 4, 7, 9];

/** @type {AudioContext | undefined} */
let audio;

/** @param {number} degree Steps up the scale. @param {number} volume @param {number} [delay] Seconds. */
function note(degree, volume, delay = 0) {
  audio ??= new AudioContext();
  const semitones = 12 * Math.floor(degree / SCALE.length) + SCALE[degree % SCALE.length];
  const tone = new OscillatorNode(audio, { frequency: 220 * 2 ** (semitones / 12) });
  const [loudness, start] = [new GainNode(audio, { gain: 0 }), audio.currentTime + delay];
  loudness.gain.setTargetAtTime(volume, start, 0.004).setTargetAtTime(0, start + 0.03, 0.06);
  tone.connect(loudness).connect(audio.destination);
  tone.start(start);
  tone.stop(start + 0.5);
  // Safari suspends the sound whenever the page has been in the background.
  audio.resume();
}

/** A merge sounds higher the larger its tile. @param {Frame} move @param {boolean} special */
export function chime({ merges, cells, over, won }, special) {
  const degree = Math.max(0, ...merges.map((cell) => exponentOf(cells[cell])));
  const tune = over && !won ? [5, 3, 0] : special ? [degree, degree + 2, degree + 5] : [degree];
  for (const [i, step] of tune.entries()) note(step, degree || over ? 0.07 : 0.025, i * 0.09);
}
