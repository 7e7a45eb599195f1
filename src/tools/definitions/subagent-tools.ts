import * as z from 'zod';
import { cancelled } from '../../engine/live-state';
import { applyNamedRole } from '../../engine/profiles/apply-role';
import { resolveProfile } from '../../engine/profiles/resolve-profile';
import { loadCatalog } from '../../roles/catalog';
import { sendMessage } from '../../team/mail/mailbox';
import { currentJob } from '../../team/members/jobs';
import { startSubagent, type Delegation } from '../../team/members/subagents';
import { MODEL_HOST } from '../../team/model/names';
import { Refusal } from '../../team/model/refusal';
import { known, type Job } from '../../team/model/state';
import { words } from '../../team/model/text';
import { messageView } from '../../team/model/views';
import { messageResult } from '../brief-results';
import { actingMember, defineTool, type Call, type Tool } from '../tool';
import { killJob } from './job-tools';

const delegation = z.strictObject({
  description: words.describe('A label of a few words.'),
  prompt: words.describe('The whole job. It knows nothing that you do not say.'),
  run_in_background: z.boolean().optional().describe('False waits for its result.'),
  role: words.optional().describe("A role file's name."),
  model: words.optional().describe('The default is yours.'),
  share_todos: z.boolean().optional().describe('Lets it use the task board in your name.'),
});

async function prepareDelegation(
  call: Call,
  { description, prompt, role, model, share_todos: sharesBoard }: z.infer<typeof delegation>,
  { oneShot, fork }: { oneShot: boolean; fork: boolean },
): Promise<Delegation> {
  const parent = actingMember(call).profile;
  const { env, team } = call;
  const applied =
    role === undefined ? {} : await applyNamedRole(env, await loadCatalog(env.workspace), role, MODEL_HOST);
  const profile = await resolveProfile(env, team.state, {
    ...applied,
    name: parent.name,
    host: MODEL_HOST,
    model: model ?? applied.model ?? (parent.host === MODEL_HOST ? parent.model : undefined),
  });
  return { profile: { ...profile, description, oneShot, sharesBoard }, prompt, fork };
}

/** Starts the subagent, or finds the one that this call started before a restart, and waits for its result. */
async function inForeground(call: Call, prepare: () => Promise<Delegation>): Promise<Job> {
  const { team, caller, open, signal } = call;
  const parent = actingMember(call);
  const start = (prepared: Delegation): Promise<Job> =>
    team.commit(caller, (change) => {
      if (signal.aborted || (open && !parent.openCalls.includes(open))) throw cancelled();
      return startSubagent(change, parent, { ...prepared, foreground: true, call: open?.id });
    });
  const job = open?.job ?? (await start(await prepare()));
  if (open) team.activities.show(parent, { status: 'waiting', text: `subagent ${job.subagent ?? ''}` });
  await team
    .until(() => job.status !== 'running', signal)
    .catch(async (error: unknown) => {
      await team.commit(caller, (change) => killJob(change, job));
      throw error;
    });
  if (job.status === 'completed') return job;
  throw new Refusal(
    job.status === 'killed' ? 'CANCELLED' : 'MODEL_UNAVAILABLE',
    `${job.subagent ?? ''} did not finish: ${job.output ?? ''}`,
  );
}

const subagent = defineTool({
  name: 'subagent',
  description:
    'Hands work to a helper with its own context. By default it runs in the background, ' +
    'and its result wakes you. Continue it later with send_message.',
  audience: 'everyone',
  effect: 'delegates',
  needsModel: true,
  needsNoTeam: true,
  inChat: {
    description:
      'Hands work to a helper with its own context. By default it runs in the background: get its result with muster_job_output. Continue it later with muster_send_message.',
  },
  input: delegation.shape,
  async run(input, call) {
    const prepare = (): Promise<Delegation> => prepareDelegation(call, input, { oneShot: false, fork: false });
    if (input.run_in_background === false) {
      const { subagent: subagentId, output } = await inForeground(call, prepare);
      return () => ({ subagentId, output });
    }
    const prepared = await prepare();
    return (change) => {
      const job = startSubagent(change, actingMember(call), prepared);
      return { subagentId: job.subagent, jobId: job.id };
    };
  },
});

const subagentFork = defineTool({
  name: 'subagent_fork',
  description: 'Like subagent, but it runs once, and by default you wait for its result.',
  audience: 'everyone',
  effect: 'delegates',
  needsModel: true,
  needsNoTeam: true,
  input: {
    ...delegation.shape,
    context: z.enum(['fresh', 'fork']).optional().describe('"fork" starts it with your finished turns.'),
  },
  async run(input, call) {
    const prepare = (): Promise<Delegation> =>
      prepareDelegation(call, input, { oneShot: true, fork: input.context === 'fork' });
    if (!input.run_in_background) {
      const { output } = await inForeground(call, prepare);
      return () => ({ output });
    }
    const prepared = await prepare();
    return (change) => ({ jobId: startSubagent(change, actingMember(call), prepared).id });
  },
});

const listAgents = defineTool({
  name: 'list_agents',
  description: 'Your subagents, with their running jobs, and the roster.',
  audience: 'everyone',
  effect: 'reads-team',
  input: {},
  run:
    (_input, call) =>
    ({ state }) => ({
      agents: [...actingMember(call).subagents, ...state.roster].map((member) => {
        const job = currentJob(state, member);
        return { ...call.team.activities.viewOf(member), ...(job && { jobId: job.id }) };
      }),
    }),
});

const report = defineTool({
  name: 'report',
  description: 'Tells your parent something before you finish. Your closing text reaches it anyway.',
  audience: 'subagent',
  effect: 'changes-team',
  input: { output: words.describe('What it should know.') },
  run:
    ({ output }, call) =>
    (change) => {
      const parent = known(actingMember(call).profile.parent, 'a parent');
      const message = sendMessage(change, parent, { content: output, delivery: 'wakeup' });
      return { message: messageResult(call, messageView(message)) };
    },
});

export const subagentTools: Tool[] = [subagent, subagentFork, listAgents, report];
