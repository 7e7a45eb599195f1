// What a member waits for a search and for a listing: from its model's reply until the next request.
import { execFile } from 'node:child_process';
import { EventEmitter, once } from 'node:events';
import { promisify } from 'node:util';
import { call } from '../support/script.mjs';
import { valueOf } from './crew.mjs';
import { pathOf } from './repositories.mjs';
import { inTurn, median, timed } from './timing.mjs';

const ROUNDS = 7;

/** A model that keeps its member in one turn, and makes each call that the benchmark passes to `use`. */
export function obedientModel() {
  const events = new EventEmitter();
  let reply;
  return {
    answer: (request) =>
      new Promise((resolve) => {
        reply = resolve;
        events.emit('request', request);
      }),
    async start(callTool) {
      const asked = once(events, 'request');
      valueOf(await callTool('team_create', { team_name: 'finder', members: [{ name: 'ann', prompt: 'Go.' }] }));
      await asked;
    },
    async use(made) {
      const asked = once(events, 'request');
      reply(made);
      const [{ messages }] = await asked;
      return messages.findLast(({ results }) => results).results[0].output;
    },
  };
}

/** Each round looks for another file, by its text and by its name. Times are in milliseconds. */
export async function timeSearches(model, { root, files }) {
  const git = (...args) => promisify(execFile)('git', args, { cwd: root, maxBuffer: Infinity });
  function finding(name, inputFor) {
    let round = 0;
    return timed(async () => {
      // Each round differs, because Muster pauses a member that repeats the same call.
      const number = files - ++round;
      const output = await model.use(call(name, inputFor(number)));
      if (!output.startsWith(pathOf(number))) throw new Error(`${name} has given: ${output}`);
    });
  }
  const times = await inTurn(ROUNDS, {
    grep: timed(() => git('grep', '--untracked', `Note ${files - 1}:`)),
    search: finding('search_files', (number) => ({ pattern: `Note ${number}:` })),
    lsFiles: timed(() => git('ls-files', '-co', '--exclude-standard')),
    list: finding('list_files', (number) => ({ glob: `file-${number}.*` })),
  });
  return Object.fromEntries(Object.entries(times).map(([name, samples]) => [name, median(samples)]));
}
