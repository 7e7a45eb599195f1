import { join } from 'node:path';
import { ensureNewestCodeServer } from '../../../scripts/newest-code-server.mjs';
import { root } from '../../../scripts/project.mjs';
import { startServer } from './server.mjs';

/** The editor's own extensions that the tests meet. Loading the other eighty would slow every window. */
const builtIns = [
  'json',
  'json-language-features',
  'markdown-basics',
  'markdown-language-features',
  'theme-defaults',
  'theme-seti',
];

export default async function setup(project) {
  const companions = [join(root, 'examples/review-panel')];
  // The newest editor keeps all its own extensions, because what they have learnt to do is part of what is tested.
  const editor = project.name === 'newest-editor' ? { command: ensureNewestCodeServer() } : { builtIns };
  const { address, stop } = await startServer({ ...editor, companions });
  project.provide('editorServer', address);
  return stop;
}
