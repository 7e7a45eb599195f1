// `npm run eval`: cases from real repositories, on a real model. docs/internals/eval.md has the method.
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { withEndpoints } from '../../src/models/endpoints';
import { baseUrlOf } from '../../src/models/endpoints/endpoint';
import { listModels } from '../../src/models/endpoints/listing';
import { readCase } from './case.mjs';
import { MODES, REVIEW_ONLY } from './modes.mjs';
import { runCase } from './run-case.mjs';

const USAGE = `npm run eval -- --url ADDRESS --model ID [options] CASE_FOLDER...

Each request may be billed. The hidden tests, and all commands of the mode "alone", run with your rights.

  --mode NAME              ${Object.keys(MODES).join(', ')}. It may be repeated. The default is all
  --api openai|anthropic   The default is openai
  --key-variable NAME      The environment variable that holds the key
  --context TOKENS         The default is 128000
  --requests N             The budget of one run. The default is 100
  --seconds N              The time for one run. The default is 3600
  --parallel N             A team's requests in flight. The default is 4
  --attempts N             For the mode "attempts". The default is 2
  --out FOLDER             For each run's transcript and figures. The default is out/eval`;

const COUNTS = { context: '128000', requests: '100', seconds: '3600', parallel: '4', attempts: '2' };

function readOptions() {
  const defaults = { ...COUNTS, url: '', model: '', api: 'openai', 'key-variable': '', out: 'out/eval' };
  const options = {
    ...Object.fromEntries(Object.entries(defaults).map(([name, value]) => [name, { type: 'string', default: value }])),
    mode: { type: 'string', multiple: true, default: Object.keys(MODES) },
  };
  const { values, positionals } = parseArgs({ options, allowPositionals: true });
  const counts = Object.fromEntries(Object.keys(COUNTS).map((name) => [name, Number(values[name])]));
  const url = baseUrlOf(values.url);
  const isValid =
    url &&
    values.model &&
    ['openai', 'anthropic'].includes(values.api) &&
    Object.values(counts).every((count) => Number.isInteger(count) && count > 0) &&
    values.mode.every((mode) => Object.hasOwn(MODES, mode)) &&
    positionals.length > 0;
  if (!isValid) throw new Error(USAGE);
  return { ...values, ...counts, url, cases: positionals.map(readCase) };
}

async function connect({ api, url, model, context, 'key-variable': variable }) {
  const key = process.env[variable];
  if (variable && !key) throw new Error(`${variable} is not set.`);
  // Commands outside the sandbox inherit this process's variables.
  delete process.env[variable];
  // A team would wait an hour for a server that is not there.
  await listModels({ api, url, key }, new AbortController().signal).catch((error) => {
    if (error.kind === 'unreachable') throw new Error(`${url} cannot be reached: ${error.message}`);
  });
  const endpoints = () => ({ eval: { api, url, models: { [model]: { contextTokens: context } } } });
  return withEndpoints({ list: async () => [] }, { endpoints, keyOf: async () => key });
}

const modesFor = ({ change }, { mode: names }) =>
  change ? [['review', REVIEW_ONLY]] : names.map((name) => [name, MODES[name]]);

const isBlocked = ({ findings = [] } = {}) => findings.some(({ isBlocking }) => isBlocking);

const rowOf = (run) => ({
  ...('solved' in run ? { solved: run.solved } : { blocked: isBlocked(run.reviews[0]) }),
  ending: run.ending,
  teammates: run.teammates,
  requests: run.requests,
  tokens: run.estimatedRequests > 0 ? `${run.tokens} (estimated)` : run.tokens,
  'repeated (estimated)': run.repeatedTokens,
  'of the review': run.reviewTokens,
  'critical requests': run.criticalRequests,
  'critical output': run.criticalOutput,
});

async function main() {
  const runtime = { dist: __dirname, node: process.execPath };
  const options = readOptions();
  const models = await connect(options);
  const rows = {};
  mkdirSync(options.out, { recursive: true });
  for (const theCase of options.cases) {
    for (const [modeName, mode] of modesFor(theCase, options)) {
      const name = `${theCase.name}.${modeName}`;
      console.log(`Running ${name}...`);
      const { transcript, ...run } = await runCase(theCase, mode, { ...options, models, runtime });
      writeFileSync(join(options.out, `${name}.txt`), `${transcript}\n`);
      writeFileSync(join(options.out, `${name}.json`), JSON.stringify(run, undefined, 2));
      rows[name] = rowOf(run);
    }
  }
  console.table(rows);
}

main().catch((error) => {
  console.error(error.message);
  process.exitCode = 1;
});
