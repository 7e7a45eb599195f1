import { once } from 'node:events';
import { partsOf, readRequest } from '../support/script.mjs';
import { isInvalid, onBench, transcriptText } from './bench.mjs';
import { FILES } from './probes.mjs';

/** For a call that waits, as for an approval. */
const SETTLE_MS = 2000;

/** The member gives the replies in `before`, then one of the model's. All other requests are never answered. */
function probing(port, { member, before = [] }, onFailure) {
  async function* stream(model, request, signal) {
    const { member: asked, step } = readRequest(request);
    if (asked !== member || step > before.length) await once(signal, 'abort');
    else if (step < before.length) yield* partsOf(before[step]);
    else {
      try {
        yield* model.stream(request, signal);
      } catch (error) {
        onFailure(error);
      }
    }
  }
  return {
    list: port.list,
    async open(ref, signal) {
      const model = await port.open(ref, signal);
      return { info: model.info, stream: (request, cancel) => stream(model, request, cancel) };
    },
  };
}

async function setUp({ teams, toolbox, goal: submit }, { isNew, goal, tasks = [], mail = [] }) {
  if (isNew) return submit(goal);
  const team = teams.draft('crew', 'user');
  async function act(caller, tool, input) {
    const { error } = await toolbox.call(tool, input, { team, caller, signal: team.closed });
    if (error) throw new Error(error.message);
  }
  await act('user', 'team_create', { team_name: 'crew', members: [{ name: 'ann' }, { name: 'bob' }] });
  for (const fields of tasks) await act('lead', 'team_task_create', fields);
  for (const [from, recipient, content] of mail) await act(from, 'send_message', { recipient, content });
  return goal ? submit(goal, { team }) : team;
}

export function runProbe(probe, { port }) {
  const { name, before = [] } = probe;
  let failure;
  const options = { files: FILES, port: probing(port, probe, (error) => (failure = error)) };
  return onBench(options, async (engine) => {
    const team = await setUp(engine, probe);
    const member = team.state.members.get(probe.member);
    const replies = () => member.transcript.filter(({ kind }) => kind === 'reply');
    await team.until(() => replies().length > before.length || member.life === 'failed');
    if (failure ?? member.error) throw failure ?? new Error(member.error);
    await team.until(() => member.openCalls.length === 0, AbortSignal.timeout(SETTLE_MS)).catch(() => undefined);
    const reply = replies()[before.length];
    const invalid = member.transcript.slice(member.transcript.indexOf(reply)).filter(isInvalid).length;
    const passed = probe.passes(team.state, reply);
    return { name, passed, calls: reply.calls.length, invalid, transcript: transcriptText(member.transcript) };
  });
}
