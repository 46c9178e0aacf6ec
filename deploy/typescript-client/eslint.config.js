// @ts-check
import js from '@eslint/js';
import ts from 'typescript-eslint';

export default [
  { ignores: ['build', 'eslint.config.js'] },
  js.configs.recommended,
  ...ts.configs.strictTypeChecked,
  { languageOptions: { parserOptions: { projectService: true } } },
];
