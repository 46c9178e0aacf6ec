// @ts-check
import { parseJson } from '../lib/json.js';

/**
 * Reads what an operator has typed: as JSON if it is JSON, and as text otherwise. What looks like an object, a list or
 * a quoted text must be valid JSON, so that a typo is not written as text.
 * @param {string} text
 * @returns {unknown}
 */
export function typedValue(text) {
  try {
    // A number beyond a double's range, as the part code 4E500 looks, would be sent as null and unset its entry.
    JSON.parse(text, (key, json) => {
      if (typeof json === 'number' && !Number.isFinite(json)) {
        throw new Error('a number in it is too large');
      }
      return json;
    });
    return parseJson(text);
  } catch (/** @type {any} */ error) {
    if (/^\s*["[{]/.test(text)) {
      throw new Error(`The value is not valid JSON: ${error.message}`);
    }
    return text;
  }
}
