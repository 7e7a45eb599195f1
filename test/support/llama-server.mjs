// A real llama.cpp server on loopback, with a model of 135 million parameters. Both are kept in Muster's cache.
import { spawn } from 'node:child_process';
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { existsSync, mkdirSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { ensureFromConda, GET_CONDA } from '../../scripts/conda.mjs';
import { cache, Missing } from '../../scripts/prerequisites.mjs';
import { writeGguf } from './gguf.mjs';

const BUILD = '9222';
const MODEL = 'https://huggingface.co/HuggingFaceTB/SmolLM2-135M-Instruct/resolve/main';
const WEIGHTS_SHA256 = '5af571cbf074e6d21a03528d2330792e532ca608f24ac70a143f6b369968ab8c';

function ensureLlamaCpp() {
  const prefix = join(cache, `llama.cpp-${BUILD}`);
  if (ensureFromConda(prefix, 'llama.cpp', `${BUILD}=cpu*`)) return join(prefix, 'bin/llama-server');
  throw new Missing(`llama.cpp is installed from conda-forge: ${GET_CONDA}.`);
}

async function ensureModel(layers) {
  const path = join(cache, `smollm2-135m-${layers}-layers.gguf`);
  if (existsSync(path)) return path;
  const folder = `${path}.parts`;
  mkdirSync(folder, { recursive: true });
  for (const name of ['config.json', 'tokenizer.json', 'model.safetensors']) {
    const response = await fetch(`${MODEL}/${name}`);
    if (!response.ok) throw new Missing(`${MODEL}/${name} answered with status ${response.status}.`);
    const bytes = Buffer.from(await response.arrayBuffer());
    if (name === 'model.safetensors' && createHash('sha256').update(bytes).digest('hex') !== WEIGHTS_SHA256)
      throw new Missing(`${MODEL}/${name} is no longer the file that this test was written for.`);
    writeFileSync(join(folder, name), bytes);
  }
  writeGguf(folder, join(folder, 'model.gguf'), layers);
  renameSync(join(folder, 'model.gguf'), path);
  rmSync(folder, { recursive: true });
  return path;
}

/** `options` are llama-server's own. With fewer than its 30 `layers` the model is quicker, and writes nonsense. */
export async function startLlama(options, layers = 30) {
  const args = ['--model', await ensureModel(layers), '--host', '127.0.0.1', '--port', '0', '--offline', ...options];
  const child = spawn(ensureLlamaCpp(), args, { stdio: ['ignore', 'ignore', 'pipe'] });
  const ended = once(child, 'close');
  const log = [];
  const url = await new Promise((resolve, reject) => {
    createInterface(child.stderr).on('line', (line) => {
      log.push(line);
      const [, origin] = /server is listening on (\S+)/.exec(line) ?? [];
      if (origin) resolve(`${origin}/v1`);
    });
    ended.then(() => reject(new Error(`llama-server has ended:\n${log.slice(-20).join('\n')}`)), reject);
  });
  return { url, close: () => (child.kill('SIGKILL'), ended) };
}
