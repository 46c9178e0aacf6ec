// @ts-check
const { configs } = require('@eslint/js');

/** @type {import('eslint').Linter.Config[]} */
module.exports = [
  configs.recommended,
  // The type checker finds undefined names, and knows the browser's.
  { rules: { 'no-undef': 'off', eqeqeq: 'error', 'prefer-const': 'error', 'no-var': 'error' } },
];
