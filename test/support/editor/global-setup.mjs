import { join } from 'node:path';
import { root } from '../../../scripts/project.mjs';
import { startServer } from './server.mjs';

export default async function setup(project) {
  const { address, stop } = await startServer({ companions: [join(root, 'examples/review-panel')] });
  project.provide('editorServer', address);
  return stop;
}
