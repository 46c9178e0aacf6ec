import { h } from './dom.js';
import { mark, markOf } from './status.js';

const TOAST_MILLIS = 8000;

/** Wraps a handler, so that it cannot run twice at once and a failure is told. */
export function action(handler) {
  return async event => {
    event.preventDefault();
    const control = event.currentTarget;
    if (control.isBusy) {
      return;
    }
    control.isBusy = true;
    try {
      await handler(control, event);
    } catch (error) {
      if (error.name !== 'AbortError') {
        toast(error.message);
      }
    } finally {
      control.isBusy = false;
    }
  };
}

function toast(message) {
  const element = h('div', { class: 'toast' }, mark('ERROR'), message);
  document.getElementById('toasts').replaceChildren(element);
  setTimeout(() => element.remove(), TOAST_MILLIS);
}

/** Asks before something that cannot be taken back. Resolves to whether the user agreed. */
export function confirmed({ title, text, yes, no }) {
  return new Promise(resolve => {
    const dialog = h(
      'dialog',
      { class: 'card', 'aria-label': title },
      h('h2', {}, title),
      h('p', {}, text),
      h(
        'div',
        { class: 'row end' },
        h('button', { onclick: () => dialog.close(), autofocus: true }, no),
        h('button', { class: 'danger solid', onclick: () => dialog.close('yes') }, yes),
      ),
    );
    dialog.onclose = () => {
      dialog.remove();
      resolve(dialog.returnValue === 'yes');
    };
    document.body.append(dialog);
    dialog.showModal();
  });
}

/** A strip across a view, in the color of a state. */
export function notice(state, ...content) {
  return h('div', { class: 'notice', 'data-mark': markOf(state) }, mark(state), content);
}
