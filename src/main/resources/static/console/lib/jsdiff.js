// @ts-check

/**
 * Only a view that compares something loads jsdiff.
 * @returns {Promise<typeof import('diff')>}
 */
export const loadJsDiff = () => import(new URL('webjars/diff/lib/index.es6.js', document.baseURI).href);
