// @ts-check
import { draft } from './drafts.js';

/** @typedef {import('../service/types.js').LibraryTree} LibraryTree */
/** @typedef {{ name: string, text: string }} ProjectFile */

const FIRST_FILE = 'tree.xml';

/** The files that are being worked on, in the user's draft. */
export class Project {
  state = draft('project', {
    files: [{ name: FIRST_FILE, text: '' }],
    current: FIRST_FILE,
    mainFile: '',
    mainTree: '',
    /** Whether it holds changes that exist nowhere else. */
    isEdited: false,
    /** @type {LibraryTree | null} The version that it was opened from or saved as. */
    origin: null,
  });

  get names() {
    return this.state.files.map(({ name }) => name);
  }

  get isEmpty() {
    return this.state.files.every(({ text }) => text.trim() === '');
  }

  get hasUnsavedWork() {
    return this.state.isEdited && !this.isEmpty;
  }

  get text() {
    return this.#current().text;
  }

  /** A text area gives only line feeds. A file that was saved on Windows keeps its line endings. */
  set text(text) {
    const file = this.#current();
    file.text = file.text.includes('\r\n') ? text.replaceAll('\n', '\r\n') : text;
    this.state.isEdited = true;
  }

  /**
   * @param {import('./types.js').Sources} [sources] without them, the project becomes empty
   * @param {LibraryTree | null} [origin]
   */
  replace({ files, mainFile = '', mainTree = '' } = { files: { [FIRST_FILE]: '' } }, origin = null) {
    const list = listOf(files);
    const current = mainFile || firstTree(list);
    Object.assign(this.state, { files: list, current, mainFile, mainTree, isEdited: false, origin });
  }

  /** @param {Record<string, string>} files take the place of those with the same names */
  add(files) {
    const list = listOf(files);
    this.state.files = [...this.state.files.filter(({ name }) => !Object.hasOwn(files, name)), ...list];
    this.state.current = firstTree(list);
    this.state.isEdited = true;
  }

  /** @param {string} name */
  remove(name) {
    const { state } = this;
    state.files = state.files.filter(file => file.name !== name);
    state.mainFile = state.mainFile === name ? '' : state.mainFile;
    if (state.files.length === 0) {
      this.replace();
    } else if (state.current === name) {
      state.current = state.files[0].name;
    }
  }

  /** The fields by which a request gives this tree. The service finds the main file among the others by its text. */
  request() {
    const { files, mainFile, mainTree } = this.state;
    return {
      tree: files.find(({ name }) => name === mainFile)?.text,
      files: Object.fromEntries(files.map(({ name, text }) => [name, text])),
      mainTree: mainTree.trim() || undefined,
    };
  }

  #current() {
    return this.state.files.find(({ name }) => name === this.state.current) ?? this.state.files[0];
  }
}

/** @param {Record<string, string>} files */
function listOf(files) {
  return Object.entries(files).map(([name, text]) => ({ name, text }));
}

/** @param {ProjectFile[]} files */
function firstTree(files) {
  return (files.find(({ text }) => text.includes('<BehaviorTree')) ?? files[0]).name;
}
