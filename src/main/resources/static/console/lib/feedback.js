import { h } from './dom.js';
import { mark, markOf } from './status.js';

const TOAST_MILLIS = 8000;
const CHANGED = new DOMException('The subject has changed.', 'AbortError');

/**
 * Wraps a handler, so that a failure is told. It runs again even while an earlier run still waits for its answer.
 * @param {(control: any, event: Event) => unknown} handler
 */
export function repeatable(handler) {
  return async event => {
    event.preventDefault();
    try {
      await handler(event.currentTarget, event);
    } catch (error) {
      if (error.name !== 'AbortError') {
        toast(error.message);
      }
    }
  };
}

/**
 * Wraps a handler, so that it cannot run twice at once and a failure is told.
 * @param {(control: any, event: Event) => unknown} handler
 */
export function action(handler) {
  return repeatable(async (control, event) => {
    if (control.isBusy) {
      return;
    }
    control.isBusy = true;
    try {
      await handler(control, event);
    } finally {
      control.isBusy = false;
    }
  });
}

function toast(message) {
  const element = h('div', { class: 'toast' }, mark('ERROR'), message);
  document.getElementById('toasts').replaceChildren(element);
  setTimeout(() => element.remove(), TOAST_MILLIS);
}

/**
 * Asks before something that cannot be taken back. Resolves to whether the user agreed. The question is withdrawn when
 * the signal aborts: pass the view's, or that of a `Subject`. `content` is shown below the text.
 * @param {{ title: string, text: string, yes: string, no: string, content?: unknown }} question
 * @param {AbortSignal} signal
 * @returns {Promise<boolean>}
 */
export function confirmed({ title, text, yes, no, content }, signal) {
  return new Promise(resolve => {
    if (signal.aborted) {
      resolve(false);
      return;
    }
    const dialog = h(
      'dialog',
      { class: 'card', 'aria-label': title },
      h('h2', {}, title),
      h('p', {}, text),
      content,
      h(
        'div',
        { class: 'row end' },
        h('button', { onclick: () => dialog.close(), autofocus: true }, no),
        h('button', { class: 'danger solid', 'data-guard': title, onclick: () => dialog.close('yes') }, yes),
      ),
    );
    const withdraw = () => {
      dialog.close();
      if (signal.reason === CHANGED) {
        toast('Things changed while you were being asked, so nothing was done.');
      }
    };
    signal.addEventListener('abort', withdraw);
    dialog.onclose = () => {
      signal.removeEventListener('abort', withdraw);
      dialog.remove();
      resolve(dialog.returnValue === 'yes' && !signal.aborted);
    };
    document.body.append(dialog);
    dialog.showModal();
  });
}

/** What a confirmation is about. Its `signal` aborts when the view is left, or when `note` is told something else. */
export class Subject {
  #view;
  #noted;
  #change = new AbortController();

  /** @param {AbortSignal} view */
  constructor(view) {
    this.#view = view;
  }

  /** @param {unknown} facts Compared as JSON. */
  note(facts) {
    const text = JSON.stringify(facts);
    if (text !== this.#noted) {
      this.#noted = text;
      this.#change.abort(CHANGED);
      this.#change = new AbortController();
    }
  }

  get signal() {
    return AbortSignal.any([this.#view, this.#change.signal]);
  }
}

/** A `Subject` for each thing in a list. One that is no longer listed has changed too. */
export class Subjects {
  #view;
  #facts = new Map();
  #asked = new Map();

  /** @param {AbortSignal} view */
  constructor(view) {
    this.#view = view;
  }

  /** @param {unknown[][]} entries Each thing's key, and the facts about it. */
  note(entries) {
    this.#facts = new Map(entries);
    this.#asked.forEach((subject, key) => subject.note(this.#facts.get(key)));
  }

  signal(key) {
    const subject = new Subject(this.#view);
    subject.note(this.#facts.get(key));
    this.#asked.set(key, subject);
    return subject.signal;
  }
}

/** A strip across a view, in the color of a state. */
export function notice(state, ...content) {
  const parts = content.map(part => (typeof part === 'string' ? h('span', { class: 'wrap' }, part) : part));
  return h('div', { class: 'notice', 'data-mark': markOf(state) }, mark(state), parts);
}
