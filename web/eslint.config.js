import js from '@eslint/js';
import globals from 'globals';

// Names come from other people's files, so nothing may parse a string as markup.
const parsers = ['innerHTML', 'outerHTML', 'insertAdjacentHTML'].map((property) => ({ property }));

export default [
  js.configs.recommended,
  {
    languageOptions: { globals: globals.browser },
    rules: {
      eqeqeq: 'error',
      'no-var': 'error',
      'prefer-const': 'error',
      'no-restricted-properties': ['error', ...parsers],
    },
  },
  { files: ['tests/**'], languageOptions: { globals: globals.node } },
];
