import js from '@eslint/js';
import globals from 'globals';
import typescript from 'typescript-eslint';

const mayImport = {
  common: [],
  crawler: ['common'],
  indexer: ['common'],
  ranker: ['common', 'indexer'],
  interface: ['common', 'ranker'],
  scripts: ['common', 'crawler', 'indexer', 'ranker', 'interface'],
};

function layerRule(layer, allowed) {
  const others = Object.keys(mayImport).filter((other) => other !== layer);
  const patterns = others.map((other) =>
    allowed.includes(other)
      ? { regex: `^(\\.\\./)+${other}/(?!(index|ahead)\\.js$)`, message: `Import ${other} through its index.` }
      : { regex: `^(\\.\\./)+${other}/`, message: `${layer} may not import ${other}.` },
  );
  return { files: [`${layer}/**/*.ts`], rules: { 'no-restricted-imports': ['error', { patterns }] } };
}

export default typescript.config(
  { ignores: ['dist', 'data', 'services'] },
  js.configs.recommended,
  { languageOptions: { globals: globals.node }, rules: { eqeqeq: 'error', 'prefer-const': 'error' } },
  { files: ['test/**'], languageOptions: { globals: globals.mocha } },
  { files: ['interface/static/**', 'test/browser/**'], languageOptions: { globals: globals.browser } },
  {
    files: ['**/*.ts'],
    extends: [typescript.configs.recommendedTypeChecked],
    languageOptions: { parserOptions: { projectService: true, tsconfigRootDir: import.meta.dirname } },
    rules: {
      '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }],
      '@typescript-eslint/consistent-type-imports': ['error', { disallowTypeAnnotations: false }],
    },
  },
  // AssemblyScript has types of its own, which its compiler checks.
  {
    files: ['**/*.as.ts', '**/*.as/**/*.ts'],
    extends: [typescript.configs.disableTypeChecked],
    rules: { '@typescript-eslint/consistent-type-imports': 'off' },
  },
  ...Object.entries(mayImport).map(([layer, allowed]) => layerRule(layer, allowed)),
);
