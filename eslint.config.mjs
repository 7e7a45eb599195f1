import js from '@eslint/js';
import { defineConfig } from 'eslint/config';
import globals from 'globals';
import ts from 'typescript-eslint';

/** A folder of `src` imports only from layers before its own. */
const layers = [
  ['platform'],
  ['team', 'journal', 'models', 'workspace', 'test-results', 'view-messages'],
  ['git', 'permissions', 'roles'],
  ['sandbox'],
  ['engine'],
  ['tools'],
  ['gateway', 'hosts'],
  ['presentation'],
  ['app'],
  ['api', 'cli', 'editor'],
];

const PLATFORM_MESSAGE = 'Put what differs between operating systems in src/platform.';

const restrict = (files, patterns) => ({ files, rules: { 'no-restricted-imports': ['error', { patterns }] } });

const importDirection = layers.flatMap((layer, level) =>
  layer.map((folder) => {
    const forbidden = [...layers.slice(level).flat(), 'extension'].filter((other) => other !== folder);
    return restrict(
      [`src/${folder}/**`],
      [
        { regex: `^(\\.\\./)+(${forbidden.join('|')})(/|$)`, message: `${folder}/ imports only from lower layers.` },
        folder !== 'editor' && { regex: '^vscode$', message: 'Only editor/ and extension.ts import vscode.' },
        folder !== 'platform' && {
          regex: '^(node:)?(os|process)$',
          importNames: ['platform'],
          message: PLATFORM_MESSAGE,
        },
        folder === 'team' && { regex: '^node:(?!path$)', message: 'team/ does no I/O.' },
      ].filter(Boolean),
    );
  }),
);

const NAMELESS_ERROR = {
  selector:
    'ClassDeclaration[superClass.name=/.Error$|Refusal/]:not(:has(PropertyDefinition[static=true][key.name="className"]))',
  message: 'Give the class a static className, or instanceof fails for an error from another bundle.',
};

export default defineConfig(
  { ignores: ['dist', 'out'] },
  js.configs.recommended,
  { files: ['**/*.{js,mjs,cjs}'], languageOptions: { globals: globals.node } },
  {
    files: ['{src,webview}/**/*.{ts,tsx}'],
    extends: [ts.configs.strictTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
      'no-restricted-syntax': ['error', NAMELESS_ERROR],
      '@typescript-eslint/consistent-type-assertions': ['error', { assertionStyle: 'never' }],
      '@typescript-eslint/explicit-module-boundary-types': 'error',
      '@typescript-eslint/no-confusing-void-expression': ['error', { ignoreArrowShorthand: true }],
      '@typescript-eslint/restrict-template-expressions': ['error', { allowNumber: true }],
      '@typescript-eslint/switch-exhaustiveness-check': ['error', { considerDefaultExhaustiveForUnions: true }],
    },
  },
  importDirection,
  {
    files: ['src/**/*.ts'],
    ignores: ['src/platform/**'],
    rules: {
      'no-restricted-properties': [
        'error',
        ...['process', 'os'].map((object) => ({ object, property: 'platform', message: PLATFORM_MESSAGE })),
      ],
    },
  },
  {
    files: ['src/editor/**', 'src/cli/**', 'src/presentation/**'],
    rules: {
      'no-restricted-syntax': [
        'error',
        NAMELESS_ERROR,
        ...[
          'MemberExpression[property.name=/^(commit|withJournal)$/]',
          'ObjectPattern > Property[key.name=/^(commit|withJournal)$/]',
          'CallExpression[callee.property.name="emit"] > ObjectExpression',
        ].map((selector) => ({ selector, message: 'Change a team through an action of src/app/user-actions.' })),
      ],
    },
  },
  restrict(
    ['webview/**'],
    [{ regex: '^vscode$|/src/(?!view-messages/)', message: 'The webview imports only view-messages/ from src.' }],
  ),
);
