import { join } from 'node:path';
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
  const { address, stop } = await startServer({ companions: [join(root, 'examples/review-panel')], builtIns });
  project.provide('editorServer', address);
  return stop;
}
