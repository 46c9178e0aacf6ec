import { h, patch } from '../lib/dom.js';
import { iconButton } from '../lib/icons.js';
import { markOf } from '../lib/status.js';

/** The height of a line in submit.css. */
const LINE_PIXELS = 20;

/** The project's files as tabs, and the current one's text with its lines numbered and its diagnostics marked. */
export function editor(project, onChange) {
  const tabs = h('div', { class: 'files' });
  const numbers = h('pre', { class: 'numbers', 'aria-hidden': 'true' });
  const stripes = h('div', { class: 'stripes' });
  const area = h('textarea', {
    'aria-label': 'Tree file',
    placeholder: 'Paste a BehaviorTree.CPP file here,\nor drop a project’s files anywhere on this page.',
    spellcheck: 'false',
    autocapitalize: 'off',
    wrap: 'off',
  });
  let diagnostics = [];
  let shownLine = null;

  area.oninput = () => {
    project.text = area.value;
    numberLines();
    onChange();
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

  function open(name) {
    project.current = name;
    shownLine = null;
    area.value = project.text;
    numberLines();
    draw();
  }

  function draw() {
    const remove = name => {
      project.remove(name);
      open(project.current);
      onChange();
    };
    patch(
      tabs,
      [...project.files.keys()].map(name =>
        h(
          'span',
          { class: 'file', 'data-key': name, 'aria-current': name === project.current && 'true' },
          h('button', { class: 'quiet', onclick: () => open(name) }, name),
          iconButton('close', `Remove ${name}`, () => remove(name)),
        ),
      ),
    );
    // Errors come last, so that they cover a warning on the same line.
    const found = diagnostics.filter(({ file }) => file === project.current).reverse();
    patch(
      stripes,
      shownLine && stripe(shownLine, 'RUNNING'),
      found.map(({ line, severity }) => stripe(line, severity.toUpperCase())),
    );
  }

  open(project.current);
  return {
    element: h('div', { class: 'editor' }, tabs, h('div', { class: 'sheet' }, stripes, numbers, area)),
    reload: () => open(project.current),
    focus: () => area.focus({ preventScroll: true }),
    mark(found) {
      diagnostics = found;
      shownLine = null;
      draw();
    },
    showLine(file, line) {
      if (!project.files.has(file)) {
        return;
      }
      if (file !== project.current) {
        open(file);
      }
      shownLine = line;
      draw();
      const lines = area.value.split('\n');
      const start = lines.slice(0, line - 1).reduce((sum, text) => sum + text.length + 1, 0);
      const indent = Math.max(0, lines[line - 1]?.search(/\S/) ?? 0);
      area.setSelectionRange(start + indent, start + indent);
      area.scrollTo(0, (line - 1) * LINE_PIXELS - area.clientHeight / 3);
    },
  };
}

function stripe(line, state) {
  return h('div', { 'data-mark': markOf(state), style: { top: `${(line - 1) * LINE_PIXELS}px` } });
}
