// Hints, as the server gives them: one worker keeps the solver's tables, and while it solves one,
// another worker answers from the search and says that a better answer is coming.

import { sleep } from "../core/dom.js";
import { Background, inWorker } from "./background.js";

/** As `Wait::BRIEFLY`: long enough for the smaller tables. */
const BRIEFLY_MS = 100;

/** A solving stops once nobody has asked for a hint for this long. */
const ABANDONED_MS = 5000;

/** There is no disk for the tables, so they stay in memory through a long think. */
const IDLE_MS = 300_000;

/** @typedef {import("./background.js").Name} Name */

let solver = new Background(IDLE_MS);

/** What the solver is working on. @type {Question | undefined} */
let current;

class Question {
  /** From 0 to 1, once a table is being solved. */
  progress = 0;
  lastAsked = Date.now();

  /** @param {Name} name @param {string} body */
  constructor(name, body) {
    this.key = name + body;
    const cancel = new AbortController();
    let begin = () => {};
    /** Ends if a table has to be solved. @type {Promise<void>} */
    this.solving = new Promise((resolve) => (begin = resolve));
    const listener = (/** @type {number} */ progress) => {
      if (!this.progress) this.lastAsked = Date.now();
      this.progress = progress;
      begin();
      if (Date.now() - this.lastAsked < ABANDONED_MS) return;
      cancel.abort();
      solver = new Background(IDLE_MS);
    };
    this.answer = solver.run(name, [body], { signal: cancel.signal, needsCoach: true, listener });
    this.ended = this.answer.catch(() => {}).then(() => (current = undefined));
  }

  /** Waits briefly, and says whether the answer has come. */
  endsSoon() {
    this.lastAsked = Date.now();
    const late = this.solving.then(() => sleep(BRIEFLY_MS));
    return Promise.race([this.ended.then(() => true), late.then(() => false)]);
  }
}

/** @param {Name} name A function that gives a hint. @param {object} request @param {AbortSignal} signal @returns {Promise<Advice>} */
export async function hintFor(name, request, signal) {
  const body = JSON.stringify(request);
  for (;;) {
    signal.throwIfAborted();
    current ??= new Question(name, body);
    const question = current;
    if (await question.endsSoon()) {
      if (question.key === name + body) return JSON.parse(await question.answer);
    } else {
      const hint = JSON.parse(await inWorker(name, [body], { signal, needsCoach: true }));
      return hint.solving ? { ...hint, progress: question.progress } : hint;
    }
  }
}
