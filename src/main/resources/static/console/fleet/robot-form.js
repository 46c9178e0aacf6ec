// @ts-check
// The fields of a robot, and the body of `PUT /robots/{id}` that they make.
import { field } from '../lib/controls.js';
import { h } from '../lib/dom.js';
import { labelTexts } from '../mission/links.js';
import { textInput } from '../submit/fields.js';

/**
 * The ways to reach a robot, each with the fields that it takes.
 * @type {Record<string, { label: string, adapter?: string, example?: string, fields: string[], needs?: string[] }>}
 */
const WAYS = {
  http: { label: 'HTTP', example: 'http://amr-7:8080', fields: ['url', 'token', 'tls'], needs: ['url'] },
  grpc: { label: 'gRPC', example: 'grpc://amr-7:9001', fields: ['url', 'token', 'tls'], needs: ['url'] },
  dialing: { label: 'gRPC, the robot dials in', adapter: 'grpc', fields: ['token'], needs: ['token'] },
  vda5050: {
    label: 'VDA 5050 over MQTT',
    example: 'mqtt://broker:1883',
    fields: ['url', 'token', 'manufacturer', 'serialNumber', 'version', 'layout', 'options', 'tls'],
    needs: ['url', 'manufacturer', 'serialNumber'],
  },
  sim: { label: 'Simulated', fields: [] },
  plugin: { label: 'A plug-in’s adapter', fields: ['adapter', 'url', 'token', 'options', 'tls'], needs: ['adapter'] },
};
const FOR_ALL = ['id', 'way', 'labels'];
const VEHICLE_OPTIONS = ['manufacturer', 'serialNumber', 'version', 'layout'];
const PEM_TEXTS = { caCertificate: 'Authority to trust', certificate: 'Client certificate', privateKey: 'Private key' };

/** @type {(name: string, value: string) => boolean} */
const isSecret = (name, value) =>
  ['token', 'privateKey'].includes(name) || (name === 'url' && value.includes('@'));

/**
 * What the fields hold for a robot, as far as the service shows it.
 * @param {import('../service/types.js').Robot} robot
 * @returns {Record<string, string>}
 */
export function typedFor({ id, adapter, url, labels }) {
  const builtIn = adapter === 'grpc' && !url ? 'dialing' : adapter;
  const way = Object.hasOwn(WAYS, builtIn) ? builtIn : 'plugin';
  const typed = { id, way, adapter, url: url ?? '', labels: labelTexts(labels).join('\n') };
  return Object.fromEntries(Object.entries(typed).filter(([, value]) => value));
}

/**
 * @param {{ typed: Record<string, string>, isEdited: boolean }} draft is shown, and gets what is typed but secrets
 * @param {boolean} isNamed whether the name is settled
 */
export function robotFields(draft, isNamed) {
  const lines = (placeholder = '') => h('textarea', { rows: 2, placeholder, spellcheck: 'false' });
  const inputs = {
    id: textInput({ placeholder: 'amr-7', readonly: isNamed }),
    way: h(
      'select',
      { onchange: arrange },
      Object.entries(WAYS).map(([value, { label }]) => h('option', { value }, label)),
    ),
    adapter: textInput(),
    url: textInput(),
    token: textInput({ type: 'password', autocomplete: 'new-password' }),
    manufacturer: textInput(),
    serialNumber: textInput(),
    version: h(
      'select',
      {},
      ['2.0.0', '2.1.0', '3.0.0'].map(version => h('option', {}, version)),
    ),
    layout: textInput(),
    options: lines('name=value, one on each line'),
    labels: lines('kind:tug, one on each line'),
  };
  const titles = {
    id: 'Name',
    way: 'Connection',
    adapter: 'Adapter',
    url: 'URL',
    token: 'Token or password',
    manufacturer: 'Manufacturer',
    serialNumber: 'Serial number',
    version: 'Protocol version',
    layout: 'Layout',
    options: 'Further options',
    labels: 'Labels',
  };
  const pems = Object.entries(PEM_TEXTS).map(([name, title]) => ({ name, title, input: lines('-----BEGIN …') }));
  const names = /** @type {(keyof typeof inputs)[]} */ (Object.keys(inputs));
  const fields = names.map(name => field(titles[name], inputs[name], inputs[name].type === 'textarea' ? 'whole' : ''));
  const tls = h(
    'details',
    { class: 'whole' },
    h('summary', {}, 'TLS certificates'),
    pems.map(({ title, input }) => field(title, input)),
  );

  /** @param {string} name */
  const isShown = name => FOR_ALL.includes(name) || WAYS[inputs.way.value].fields.includes(name);

  function arrange() {
    const { example = '', needs = [] } = WAYS[inputs.way.value];
    names.forEach((name, place) => {
      fields[place].hidden = !isShown(name);
      inputs[name].required = name === 'id' || needs.includes(name);
    });
    tls.hidden = !isShown('tls');
    inputs.url.placeholder = example;
  }

  /** What was typed for another kind of connection is left out. */
  function read() {
    const given = Object.fromEntries(names.filter(isShown).map(name => [name, inputs[name].value.trim() || undefined]));
    const certificates = pems.filter(({ input }) => isShown('tls') && input.value.trim());
    const body = {
      adapter: given.adapter ?? WAYS[inputs.way.value].adapter ?? inputs.way.value,
      url: given.url,
      token: given.token,
      labels: pairs(titles.labels, given.labels, ':'),
      options: {
        ...pairs(titles.options, given.options, '='),
        ...Object.fromEntries(VEHICLE_OPTIONS.filter(name => given[name]).map(name => [name, given[name]])),
      },
      tls: certificates.length
        ? Object.fromEntries(certificates.map(({ name, input }) => [name, input.value]))
        : undefined,
    };
    return { id: given.id ?? '', body };
  }

  const controls = Object.entries({ ...inputs, ...Object.fromEntries(pems.map(({ name, input }) => [name, input])) });

  /** A secret is noted as an empty text, so that the form can ask for it again. */
  function keep() {
    const kept = controls
      .filter(([, { value }]) => value)
      .map(([name, { value }]) => [name, isSecret(name, value) ? '' : value]);
    Object.assign(draft, { typed: Object.fromEntries(kept), isEdited: true });
  }

  for (const [name, control] of controls) {
    control.value = draft.typed[name] ?? control.value;
  }
  arrange();
  for (const [name, control] of controls) {
    if (draft.typed[name] === '') {
      control.setAttribute('placeholder', 'A secret is not kept. Enter it again.');
    }
  }
  tls.open = pems.some(({ name }) => name in draft.typed);
  return { element: h('div', { class: 'fields', oninput: keep }, fields, tls), read, id: () => inputs.id.value.trim() };
}

/**
 * @param {string} title
 * @param {string | undefined} text
 * @param {string} separator
 */
function pairs(title, text, separator) {
  const entries = (text ?? '').split('\n').flatMap((line, index) => {
    const at = line.indexOf(separator);
    if (!line.trim()) {
      return [];
    }
    if (at < 1) {
      throw new Error(`${title}, line ${index + 1}: write it as name${separator}value.`);
    }
    return [[line.slice(0, at).trim(), line.slice(at + 1).trim()]];
  });
  return Object.fromEntries(entries);
}
