// @ts-check
// What the user has typed and not yet sent. It lasts as long as the tab, and belongs to whoever typed it.
import { parseJson } from '../lib/json.js';
import { session } from '../service/session.js';

const STORAGE_KEY = 'sortie.drafts';

/** @type {{ owner: string | null, isPersonal: boolean, drafts: Record<string, any> } | null} */
let kept = parseJson(sessionStorage.getItem(STORAGE_KEY) ?? 'null');

/** @returns {{ name?: string | null, role?: string | null }} */
const user = () => session.identity ?? {};

/**
 * The user's draft of this name. Whatever is changed in it is kept. Its `isEdited` says that it holds unsent work.
 * @template {object} T
 * @param {string} name
 * @param {T} blank the fields of a new draft
 * @returns {T}
 */
export function draft(name, blank) {
  const { name: owner = null, role } = user();
  if (kept?.owner !== owner) {
    kept = { owner, isPersonal: owner !== role, drafts: {} };
  }
  // A draft that an earlier release of the console left may lack fields.
  const found = (kept.drafts[name] ??= {});
  return Object.assign(found, { ...blank, ...found });
}

/** @param {string} name */
export function discardDraft(name) {
  delete kept?.drafts[name];
}

export const hasUnsentWork = () => Object.values(kept?.drafts ?? {}).some(({ isEdited }) => isEdited);

/** Whether the user gets the drafts back after signing out and in again. */
export const areDraftsPersonal = () => Boolean(kept?.isPersonal);

/** Returns false if the browser has no room for the drafts. */
export function storeDrafts() {
  sessionStorage.removeItem(STORAGE_KEY);
  try {
    sessionStorage.setItem(STORAGE_KEY, JSON.stringify(kept));
    return true;
  } catch {
    return false;
  }
}

// A person whose token has expired gets the drafts back. A role's token is shared, so its next user may be anyone.
session.addEventListener('change', () => {
  if (session.identity ? user().name !== kept?.owner : !areDraftsPersonal()) {
    kept = null;
  }
  storeDrafts();
});
document.addEventListener('visibilitychange', storeDrafts);
addEventListener('beforeunload', event => storeDrafts() || event.preventDefault());
