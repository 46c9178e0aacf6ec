// @ts-check
const { configs } = require('@eslint/js');

/** @type {import('eslint').Linter.Config[]} */
module.exports = [
  configs.recommended,
  // The type checker finds undefined names, and knows Node's.
  { languageOptions: { sourceType: 'commonjs' }, rules: { 'no-undef': 'off', eqeqeq: 'error' } },
];
