// A process that runs the real engine until its goal is met, and says on stdout what it has been promised.
import { writeSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { realDisk } from '../../src/journal/disk';
import { openEngine } from '../support/engine.mjs';
import { scripts, TEAMMATES } from './scripts.mjs';

const { root, storage, script, life } = JSON.parse(process.argv[2]);
const say = (fact) => writeSync(1, `${JSON.stringify(fact)}\n`);

/** The system's cache outlives a process. This one does not, so a kill loses or tears what a power cut would. */
const forgetfulDisk = {
  ...realDisk,
  async create(path) {
    const file = await realDisk.create(path);
    let cached = Buffer.alloc(0);
    return {
      appendFile: async (text) => void (cached = Buffer.concat([cached, Buffer.from(text)])),
      async datasync() {
        const bytes = cached;
        cached = Buffer.alloc(0);
        for (const half of [bytes.subarray(0, bytes.length >> 1), bytes.subarray(bytes.length >> 1)]) {
          await sleep(1);
          await file.appendFile(half);
        }
      },
      close: () => file.close(),
    };
  },
};

async function main() {
  say({ kind: 'opening' });
  const settings = { permissions: 'auto', resume: 'always', budget: { requests: 100_000 } };
  const engine = await openEngine({ root, storage, settings, script: scripts[script], disk: forgetfulDisk });
  const team = engine.teams.current?.state.goals.length ? engine.teams.current : await engine.goal('work');
  const { state } = team;
  const isMet = () => state.goals[0].report !== undefined;
  team.onCommit(() => say({ kind: 'commit' }));

  async function send(recipient, content, delivery) {
    const { error } = await engine.callTool('send_message', { recipient, content, delivery }, { as: 'user' });
    if (error) throw new Error(error.message);
    say({ kind: 'acknowledged', recipient, content });
  }
  await team.until(() => state.roster.length > TEAMMATES.length);
  for (let n = 0; !isMet(); n++) {
    await send(TEAMMATES[n % TEAMMATES.length], `note ${life} ${n}`, 'quiet');
    await sleep(5);
  }
  for (const name of TEAMMATES) await send(name, `last note ${life}`, 'wakeup');
  await team.until(() => state.working.size === 0);
  await engine.teams.close();
  if (engine.faults.length > 0) throw new AggregateError(engine.faults);
}

void main();
