// @ts-check
// Reads the files that a user picks or drops.
import { send } from '../service/api.js';

/** @typedef {{ path: string, file: File }} DiskFile */

/** As many as an upload may have. */
const MAX_FILES = 2000;
const MAX_ENTRIES = 50_000;

/** A folder gives what `sortie.library-dirs` would take from it. @param {string} path */
const isTreeFile = path => /\.(xml|btproj)$/i.test(path) && !path.includes('/.');

/**
 * @param {HTMLInputElement} picker
 * @returns {DiskFile[]}
 */
export function pickedFiles(picker) {
  return [...(picker.files ?? [])]
    .filter(file => !file.webkitRelativePath || isTreeFile(file.webkitRelativePath))
    .map(file => ({ path: file.webkitRelativePath || file.name, file }));
}

/**
 * Must be called during the drop event, after which the browser empties the transfer.
 * @param {DataTransfer} transfer
 */
export async function droppedFiles(transfer) {
  const items = [...transfer.items].map(item => ({ entry: item.webkitGetAsEntry(), file: item.getAsFile() }));
  /** @type {DiskFile[]} */
  const found = [];
  for (const { entry, file } of items) {
    if (entry?.isDirectory) {
      found.push(...(await filesBelow(entry)));
    } else if (file) {
      found.push({ path: file.name, file });
    }
  }
  return found;
}

/** @param {FileSystemEntry} folder */
async function filesBelow(folder) {
  /** @type {DiskFile[]} */
  const found = [];
  const entries = [folder];
  for (const entry of entries) {
    const path = entry.fullPath.slice(1);
    if (entry.isDirectory && !path.includes('/.')) {
      const reader = /** @type {FileSystemDirectoryEntry} */ (entry).createReader();
      for (let batch = await nextEntries(reader); batch.length > 0; batch = await nextEntries(reader)) {
        if (entries.push(...batch) > MAX_ENTRIES) {
          throw new Error(`The folder ${folder.name} is too large to search. Drop the one that holds the trees.`);
        }
      }
    } else if (entry.isFile && isTreeFile(path)) {
      const fileEntry = /** @type {FileSystemFileEntry} */ (entry);
      found.push({ path, file: await new Promise((resolve, reject) => fileEntry.file(resolve, reject)) });
    }
  }
  return found;
}

/**
 * @param {FileSystemDirectoryReader} reader
 * @returns {Promise<FileSystemEntry[]>}
 */
function nextEntries(reader) {
  return new Promise((resolve, reject) => reader.readEntries(resolve, reject));
}

/**
 * The files' texts by their paths. The service decodes them, so that they read exactly as in an upload.
 * @param {DiskFile[]} files
 * @param {AbortSignal} signal
 * @returns {Promise<Record<string, string>>}
 */
export async function textsOf(files, signal) {
  if (files.length === 0) {
    throw new Error('There is no .xml or .btproj file in this folder.');
  }
  if (files.length > MAX_FILES) {
    throw new Error(`These are ${files.length} files, and at most ${MAX_FILES} can be opened at once.`);
  }
  const sorted = files.toSorted((one, other) => one.path.localeCompare(other.path));
  const twin = sorted.find(({ path }, place) => path === sorted[place + 1]?.path);
  if (twin) {
    throw new Error(`Two files are named ${twin.path}. Open the folder that holds both, so that each has its path.`);
  }
  const body = new FormData();
  sorted.forEach(({ path, file }) => body.append('files', file, path));
  const { files: texts, diagnostics } = await send('POST', 'trees/validate?texts=true', { body, signal });
  if (!texts) {
    throw new Error(`${diagnostics[0].file}: ${diagnostics[0].message}`);
  }
  return texts;
}
