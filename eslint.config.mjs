import js from '@eslint/js';

export default [
  js.configs.recommended,
  {
    // These files share one scope in the report. tsc sees them together and finds unknown names.
    files: ['src/report/html/*.js'],
    languageOptions: {sourceType: 'script'},
    rules: {
      'no-undef': 'off',
      'eqeqeq': 'error',
      'prefer-const': 'error',
      'no-var': 'error',
      'no-eval': 'error',
      'max-len': ['error', 100],
      'no-restricted-properties': ['error', ...['innerHTML', 'outerHTML', 'insertAdjacentHTML'].map(
          (property) => ({property, message: 'Users\' text enters the page as text nodes only.'}))],
    },
  },
];
