import { h } from '../lib/dom.js';
import { action } from '../lib/feedback.js';
import { get } from '../service/api.js';
import { EXAMPLES, exampleText } from '../service/examples.js';

/** The ways to bring files: from disk, by dropping them on `zone`, or from the examples and the library. */
export function sourceButtons(project, zone, onLoaded, signal) {
  const add = async files => {
    await project.add([...files]);
    onLoaded({});
  };
  const picker = h('input', { type: 'file', accept: '.xml,.btproj', multiple: true, hidden: true });
  picker.onchange = action(() =>
    add(picker.files).finally(() => {
      picker.value = '';
    }),
  );

  const group = (label, kind, names) =>
    h(
      'optgroup',
      { label },
      names.map(name => h('option', { value: `${kind}${name}` }, name)),
    );
  const choice = h(
    'select',
    { 'aria-label': 'Start from' },
    h('option', { value: '' }, 'Start from…'),
    group('Examples', 'e', EXAMPLES),
  );
  choice.onchange = action(async () => {
    const [isExample, name] = [choice.value[0] === 'e', choice.value.slice(1)];
    choice.value = '';
    const entry = isExample
      ? { files: { [`${name}.xml`]: await exampleText(name) } }
      : await get(`trees/${encodeURIComponent(name)}`);
    project.replace(entry.files);
    onLoaded({ isExample, mainTree: entry.mainTree ?? '' });
  });
  get('trees', { signal })
    .then(
      ({ items }) =>
        items.length &&
        choice.append(
          group(
            'Library',
            'l',
            items.map(({ name }) => name),
          ),
        ),
    )
    .catch(error => signal.aborted || console.warn(error));

  const hasFiles = event => event.dataTransfer.types.includes('Files');
  const drop = action((unused, event) => add(event.dataTransfer.files));
  zone.ondragover = event => {
    if (hasFiles(event)) {
      event.preventDefault();
      zone.classList.add('dropping');
    }
  };
  zone.ondragleave = () => zone.classList.remove('dropping');
  zone.ondrop = event => {
    zone.classList.remove('dropping');
    if (hasFiles(event)) {
      drop(event);
    }
  };
  return [choice, h('button', { onclick: () => picker.click() }, 'Add files…'), picker];
}
