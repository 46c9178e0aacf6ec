/** Like JSON.parse, but a whole number that JavaScript would round, such as a 64-bit id, keeps its digits. */
export function parseJson(text) {
  if (!JSON.rawJSON || !/\d{16}/.test(text)) {
    return JSON.parse(text);
  }
  return JSON.parse(text, (key, value, { source }) =>
    typeof value === 'number' && !Number.isSafeInteger(value) && /^-?\d+$/.test(source) ? JSON.rawJSON(source) : value,
  );
}
