// Scripted members that make the calls a test hands them.
import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { answerApproval } from '../../../src/team/members/approvals';
import { startRig } from '../../support/rig.mjs';
import { call } from '../../support/script.mjs';

/** Makes the call that is mailed to it. It keeps no state, so it goes on after a restart. */
function obedient({ mail }) {
  const orders = mail.filter(({ content }) => content.startsWith('["'));
  return orders.length > 0 ? orders.map(({ content }) => call(...JSON.parse(content))) : '';
}

function equip(rig) {
  const member = (name) => rig.team.state.members.get(name);
  const resultsOf = (name) => member(name).transcript.filter(({ kind }) => kind === 'result');
  const worker = {
    rig,
    root: rig.root,
    read: rig.read,
    path: (path) => join(rig.root, path),
    has: (path) => existsSync(join(rig.root, path)),
    outputs: (name = 'ann') => resultsOf(name).map(({ output }) => output),
    order: (name, input, recipient = 'ann') =>
      rig.ok('send_message', { recipient, content: JSON.stringify([name, input]) }),
    /** What the member's model is told. */
    async use(name, input = {}, recipient = 'ann') {
      const index = resultsOf(recipient).length;
      await worker.order(name, input, recipient);
      await rig.until(({ working }) => resultsOf(recipient).length > index && !working.has(member(recipient)));
      return resultsOf(recipient)[index].output;
    },
    async approvals(count = 1) {
      await rig.until(({ approvals }) => approvals.size === count);
      return [...rig.team.state.approvals.values()];
    },
    answer: ({ id }, allowed, reason) =>
      rig.team.commit('user', (change) => answerApproval(change, id, allowed, reason)),
    restart: async (changed) => equip(await rig.restart(changed)),
  };
  return worker;
}

/** A team of ann, bob and cy under an outside lead. `cwd` is ann's; the rest is as for `startRig`. */
export async function startWorker({ cwd, permissions = 'auto', ...options } = {}) {
  const settings = { permissions, isolation: 'shared', ...options.settings };
  const rig = await startRig({ script: obedient, ...options, settings });
  await rig.ok('team_create', { team_name: 'crew', members: [{ name: 'ann', cwd }, { name: 'bob' }, { name: 'cy' }] });
  return equip(rig);
}

/** For what happens outside Muster, and so has no event. */
export const eventually = (read) => expect.poll(read, { timeout: 20_000, interval: 20 });

/** Those of `pids` that still run. A zombie has ended, whether or not anything collects it. */
export function survivors(pids) {
  const table = execFileSync('ps', ['-A', '-o', 'pid=,stat='], { encoding: 'utf8' });
  const running = [...table.matchAll(/^\s*(\d+)\s+[^Z\s]/gm)].map(([, pid]) => pid);
  return pids.filter((pid) => running.includes(pid));
}
