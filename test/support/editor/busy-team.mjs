// A team of 16 members and 200 tasks in mid-goal, with one of each thing that can happen to a member.
import { setTimeout as sleep } from 'node:timers/promises';
import { call, usage } from '../script.mjs';

export const AREAS = ['auth', 'billing', 'search', 'orders', 'catalog', 'cart', 'reviews', 'shipping'];
AREAS.push('returns', 'accounts', 'invoices', 'coupons', 'reports', 'uploads', 'webhooks', 'sessions');

const STEPS = ['List the routes of', 'Add types to', 'Port the handlers of', 'Validate the input of', 'Test'];
STEPS.push('Remove the old code of', 'Document', 'Measure', 'Add retries to', 'Log the errors of', 'Cache', 'Review');

/** Each area is a chain of twelve, and eight more tasks bring them together. */
function plan() {
  const id = (step, area) => `task-${step * AREAS.length + area + 1}`;
  const tasks = STEPS.flatMap((words, step) =>
    AREAS.map((name, area) => ({
      subject: `${words} ${name}`,
      description: `Work in \`src/${name}.js\`. Keep its **public** functions as they are.`,
      owner: step > 4 && step % 2 ? 'anyone' : name,
      blocked_by: step === 0 ? [] : [id(step - 1, area), ...(step === 4 && area % 4 ? [id(3, area - 1)] : [])],
    })),
  );
  const ends = AREAS.slice(0, 4).map((_, area) => id(STEPS.length - 1, area));
  return [
    ...tasks,
    { subject: 'Release the new service', blocked_by: ends },
    ...AREAS.slice(0, 7).map((name) => ({ subject: `Write the changelog of ${name}` })),
  ];
}

const TASK_STARTED = /(task-\d+) is yours and has started \(revision (\d+)\)/;
const forever = new Promise(() => {});

/** Each teammate completes a few tasks, and then stays in one. `paceMs` spreads that over time, for a picture. */
export const busyScript =
  (paceMs = 0) =>
  async ({ member, mail, results, allResults }) => {
    const place = AREAS.indexOf(member);
    const [, task, revision] = mail.map(({ content }) => TASK_STARTED.exec(content)).find(Boolean) ?? [];
    if (!task) return [results.length > 0 ? 'That is done.' : 'Noted.', usage(9000, 20)];
    const done = allResults.filter(({ name }) => name === 'team_task_update').length;
    await sleep(paceMs * (1 + ((place * 7 + done * 3) % 5)));
    const result = `Done in \`src/${member}.js\`.`;
    const complete = { task_id: task, expected_revision: Number(revision), action: 'complete', result };
    if (done <= place % 3)
      return [call('read_file', { path: `src/${member}.js` }), call('team_task_update', complete), usage(12_000, 400)];
    if (member === 'billing') return call('run_command', { command: 'npm install stripe' });
    if (member === 'orders')
      return call('send_message', { recipient: 'user', content: 'Should **refunds** stay in `src/orders.js`?' });
    if (member === 'cart') throw new Error('The provider answered 500.');
    return forever;
  };

export const busyOptions = {
  files: Object.fromEntries(AREAS.map((name) => [`src/${name}.js`, `// ${name}\nexport const routes = [];\n`])),
  settings: {
    'muster.defaultModel': 'scripted/model',
    'muster.maxRunning': 16,
    'muster.prices': { 'scripted/model': { input: 3, output: 15 } },
  },
};

export async function startBusyTeam(editor) {
  const results = await editor.evaluate(
    async ({ muster }, { members, tasks }) => [
      await muster.callTool('team_create', { team_name: 'Port the shop to the new API', members }),
      ...(await Promise.all(tasks.map((task) => muster.callTool('team_task_create', task)))),
    ],
    { members: AREAS.map((name) => ({ name })), tasks: plan() },
  );
  const refused = results.find(({ ok }) => !ok);
  if (refused) throw new Error(refused.error.message);
}
