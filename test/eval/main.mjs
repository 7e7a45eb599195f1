// `npm run eval`: goals and probes on a real model. docs/models.md has the method.
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { withEndpoints } from '../../src/models/endpoints';
import { baseUrlOf } from '../../src/models/endpoints/endpoint';
import { listModels } from '../../src/models/endpoints/listing';
import { GOALS } from './goals.mjs';
import { PROBES } from './probes.mjs';
import { runGoal } from './run-goal.mjs';
import { runProbe } from './run-probe.mjs';

const USAGE = `npm run eval -- --url ADDRESS --model ID [options] [tuning] [held-out] [alone] [team]

The last four choose what runs: the two sets of probes, and the goals by one agent or by a team. The default is all.
Code that the model writes runs with your rights, and each request may be billed.

  --api openai|anthropic   The default is openai
  --key-variable NAME      The environment variable that holds the key
  --context TOKENS         The default is 32000
  --only TEXT              Only the goals and probes with this in their name
  --requests N             The budget of one goal. The default is 60
  --seconds N              The time for one goal. The default is 600
  --parallel N             A team's requests in flight. The default is 4
  --out FOLDER             For transcripts and results.json. The default is out/eval`;

const PARTS = ['tuning', 'held-out', 'alone', 'team'];
const COUNTS = { context: '32000', requests: '60', seconds: '600', parallel: '4' };

function readOptions() {
  const defaults = { ...COUNTS, url: '', model: '', api: 'openai', 'key-variable': '', only: '', out: 'out/eval' };
  const options = Object.fromEntries(
    Object.entries(defaults).map(([name, value]) => [name, { type: 'string', default: value }]),
  );
  const { values, positionals } = parseArgs({ options, allowPositionals: true });
  const counts = Object.fromEntries(Object.keys(COUNTS).map((name) => [name, Number(values[name])]));
  const url = baseUrlOf(values.url);
  const isValid =
    url &&
    values.model &&
    ['openai', 'anthropic'].includes(values.api) &&
    Object.values(counts).every((count) => Number.isInteger(count) && count > 0) &&
    positionals.every((part) => PARTS.includes(part));
  if (!isValid) throw new Error(USAGE);
  return { ...values, ...counts, url, parts: positionals.length > 0 ? positionals : PARTS };
}

async function connect({ api, url, model, context, 'key-variable': variable }) {
  const key = process.env[variable];
  if (variable && !key) throw new Error(`${variable} is not set.`);
  // The model's commands inherit this process's variables.
  delete process.env[variable];
  // A team would wait an hour for a server that is not there.
  await listModels({ api, url, key }, new AbortController().signal).catch((error) => {
    if (error.kind === 'unreachable') throw new Error(`${url} cannot be reached: ${error.message}`);
  });
  const endpoints = () => ({ eval: { api, url, models: { [model]: { contextTokens: context } } } });
  return withEndpoints({ list: async () => [] }, { endpoints, keyOf: async () => key });
}

const sum = (runs, field) => Math.round(runs.reduce((total, run) => total + Number(run[field]), 0));

function summary(runs) {
  const isGoal = 'requests' in runs[0];
  return {
    right: `${sum(runs, 'passed')} of ${runs.length}`,
    'invalid calls': `${sum(runs, 'invalid')} of ${sum(runs, 'calls')}`,
    ...(isGoal &&
      Object.fromEntries(['requests', 'tokens', 'seconds', 'teammates'].map((field) => [field, sum(runs, field)]))),
  };
}

function casesOf(options) {
  const probes = PROBES.map((probe) => {
    const part = probe.isHeldOut ? 'held-out' : 'tuning';
    return { part, group: part, name: probe.name, run: () => runProbe(probe, options) };
  });
  const goals = ['alone', 'team'].flatMap((mode) =>
    GOALS.map((goal) => ({
      part: mode,
      group: `${mode}, ${goal.isSideBySide ? 'side by side' : 'one piece'}`,
      name: goal.name,
      run: () => runGoal(goal, { ...options, mode }),
    })),
  );
  return [...probes, ...goals].filter(({ part, name }) => options.parts.includes(part) && name.includes(options.only));
}

async function main() {
  const options = readOptions();
  const port = await connect(options);
  const results = {};
  mkdirSync(options.out, { recursive: true });
  for (const { group, name, run } of casesOf({ ...options, port })) {
    const { transcript, ...result } = await run();
    (results[group] ??= []).push(result);
    writeFileSync(join(options.out, `${group} - ${name}.txt`), `${transcript}\n`);
    writeFileSync(join(options.out, 'results.json'), JSON.stringify(results, undefined, 2));
    console.log(`${result.passed ? 'right' : 'wrong'}  ${group}: ${name}`);
  }
  console.table(Object.fromEntries(Object.entries(results).map(([group, runs]) => [group, summary(runs)])));
}

main().catch((error) => {
  console.error(error.message);
  process.exitCode = 1;
});
