// @ts-check
import { h, patch } from '../lib/dom.js';
import { action, confirmed } from '../lib/feedback.js';
import { iconButton } from '../lib/icons.js';
import { markOf } from '../lib/status.js';

/** The height of a line in submit.css. */
const LINE_PIXELS = 20;

/**
 * The project's files as tabs, and the current one's text with its lines numbered and its diagnostics marked.
 * @param {import('./project.js').Project} project
 * @param {{ onEdit: () => void, onRemove: () => void }} listeners
 * @param {AbortSignal} signal
 */
export function editor(project, { onEdit, onRemove }, signal) {
  const { state } = project;
  const tabs = h('div', { class: 'files' });
  const numbers = h('pre', { class: 'numbers', 'aria-hidden': 'true' });
  const stripes = h('div', { class: 'stripes' });
  const area = h('textarea', {
    'aria-label': 'Tree file',
    placeholder: 'Paste a BehaviorTree.CPP file here,\nor drop files or a folder on this page.',
    spellcheck: 'false',
    autocapitalize: 'off',
    wrap: 'off',
  });
  /** @type {import('./types.js').Diagnostic[]} */
  let diagnostics = [];
  let shownLine = 0;

  area.oninput = () => {
    project.text = area.value;
    numberLines();
    onEdit();
  };
  area.onscroll = () =>
    [numbers, stripes].forEach(layer => {
      layer.style.translate = `0 ${-area.scrollTop}px`;
    });

  function numberLines() {
    numbers.textContent = area.value
      .split('\n')
      .map((line, place) => place + 1)
      .join('\n');
  }

  /** @param {string} name */
  function open(name) {
    state.current = name;
    shownLine = 0;
    area.value = project.text;
    area.scrollTo(0, 0);
    numberLines();
    draw();
    showTab();
  }

  function showTab() {
    const tab = /** @type {HTMLElement} */ (tabs.querySelector('[aria-current]'));
    tabs.scrollLeft = Math.min(
      tab.offsetLeft,
      Math.max(tabs.scrollLeft, tab.offsetLeft + tab.offsetWidth - tabs.clientWidth),
    );
  }

  /** @param {string} name */
  async function remove(name) {
    const question = {
      title: `Remove ${name}?`,
      text: 'The project holds changes that are not saved anywhere. Any in this file are lost.',
      yes: 'Remove file',
      no: 'Keep it',
    };
    if (!project.hasUnsavedWork || (await confirmed(question, signal))) {
      project.remove(name);
      onRemove();
    }
  }

  function draw() {
    patch(
      tabs,
      project.names.map(name =>
        h(
          'span',
          { class: 'file', 'data-key': name, 'aria-current': name === state.current && 'true' },
          h('button', { class: 'quiet', title: name, onclick: () => open(name) }, h('bdi', { class: 'clip' }, name)),
          iconButton(
            'close',
            `Remove ${name}`,
            action(() => remove(name)),
          ),
        ),
      ),
    );
    // Errors come last, so that they cover a warning on the same line.
    const found = diagnostics.filter(({ file }) => file === state.current).reverse();
    patch(
      stripes,
      shownLine > 0 && stripe(shownLine, 'RUNNING'),
      found.map(({ line, severity }) => stripe(line, severity.toUpperCase())),
    );
  }

  return {
    element: h('div', { class: 'editor' }, tabs, h('div', { class: 'sheet' }, stripes, numbers, area)),
    /** Shows the project's current file. */
    load: () => open(state.current),
    focus: () => area.focus({ preventScroll: true }),
    /** @param {import('./types.js').Diagnostic[]} found */
    mark(found) {
      diagnostics = found;
      shownLine = 0;
      draw();
    },
    /**
     * @param {string} file
     * @param {number} line
     */
    showLine(file, line) {
      if (!project.names.includes(file)) {
        return;
      }
      if (file !== state.current) {
        open(file);
      }
      shownLine = line;
      draw();
      showTab();
      const lines = area.value.split('\n');
      const start = lines.slice(0, line - 1).reduce((sum, text) => sum + text.length + 1, 0);
      const indent = Math.max(0, lines[line - 1]?.search(/\S/) ?? 0);
      area.setSelectionRange(start + indent, start + indent);
      area.scrollTo(0, (line - 1) * LINE_PIXELS - area.clientHeight / 3);
    },
  };
}

/**
 * @param {number} line
 * @param {string} state
 */
function stripe(line, state) {
  return h('div', { 'data-mark': markOf(state), style: { top: `${(line - 1) * LINE_PIXELS}px` } });
}
