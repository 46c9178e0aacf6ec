/** The files that are being worked on. */
export class Project {
  /** By name: the `text` that is shown, and until that is edited the `original` file, which the service decodes itself. */
  files = new Map();
  current = null;

  constructor() {
    this.replace({ 'tree.xml': '' });
  }

  get isEmpty() {
    return [...this.files.values()].every(({ text }) => text.trim() === '');
  }

  get text() {
    return this.files.get(this.current).text;
  }

  set text(text) {
    this.files.set(this.current, { text });
  }

  replace(texts) {
    this.files = new Map(Object.entries(texts).map(([name, text]) => [name, { text }]));
    [this.current] = this.files.keys();
  }

  async add(originals) {
    const texts = await Promise.all(originals.map(original => original.text()));
    if (originals.length) {
      this.files = new Map(this.#filled());
      originals.forEach((original, place) => this.files.set(original.name, { text: texts[place], original }));
      this.current = (originals.find((original, place) => texts[place].includes('<BehaviorTree')) ?? originals[0]).name;
    }
  }

  remove(name) {
    this.files.delete(name);
    if (this.files.size === 0) {
      this.replace({ 'tree.xml': '' });
    } else if (this.current === name) {
      [this.current] = this.files.keys();
    }
  }

  texts() {
    return Object.fromEntries(this.#filled().map(([name, { text }]) => [name, text]));
  }

  /** A multipart body with the files, and those of the fields that have a value. */
  upload(fields) {
    const body = new FormData();
    for (const [name, { text, original }] of this.#filled()) {
      body.append('files', original ?? new Blob([text], { type: 'application/xml;charset=utf-8' }), name);
    }
    Object.entries(fields).forEach(([name, value]) => value && body.append(name, value));
    return body;
  }

  #filled() {
    return [...this.files].filter(([, { text }]) => text.trim() !== '');
  }
}
