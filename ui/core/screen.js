// What every screen is: one state, a `render` that only reads it, and actions that change it.

import { Actions } from "./actions.js";
import { focusBoardOrHeading } from "./dom.js";
import { bindInput } from "./input.js";

/**
 * @template {{root: HTMLElement}} View The screen's markup, with any parts that were built into it.
 * @template {object} State
 */
export class Screen {
  #visit;
  #render;

  /**
   * @param {Visit} visit @param {View} view @param {State} state
   * @param {(view: View, state: Readonly<State>, step?: Step) => void} render Draws the state. It
   *   changes no state, starts no clock and sends no request.
   */
  constructor(visit, view, state, render) {
    this.#visit = visit;
    this.#render = render;
    this.view = view;
    this.root = view.root;
    this.state = state;
    /** Aborts when the screen is left. Everything that the screen starts ends with it. */
    this.signal = visit.signal;
  }

  /**
   * Puts the screen on the page.
   * @param {Omit<About, "actions"> & import("./input.js").Input} options
   * @param {Record<string, Action>} [actions] By the names that `data-do` and `keys` use.
   */
  show({ tab, title, ...input }, actions = {}) {
    this.signal.throwIfAborted();
    this.actions = new Actions(this.root, this.signal, actions);
    this.update();
    this.#visit.show(this.root, { tab, title, actions: this.actions });
    bindInput(this.actions, this.signal, input);
  }

  /** Runs an action, as its button would. @param {string} name @param {string} [argument] */
  async run(name, argument) {
    await this.actions?.run(name, argument);
  }

  /** Changes the state, and draws it. @param {Partial<State>} [changes] @param {Step} [step] A move to animate. */
  update(changes, step) {
    Object.assign(this.state, changes);
    if (this.signal.aborted) return;
    this.react();
    const hadFocus = this.root.contains(document.activeElement);
    this.#render(this.view, Object.freeze({ ...this.state }), step);
    const focused = document.activeElement;
    if (hadFocus && (focused === document.body || focused?.closest("[hidden]")))
      focusBoardOrHeading(this.root);
  }

  /** A screen overrides this to start and stop what depends on its state: clocks, requests, the address. */
  react() {}
}
