// Lists a member's open work. After a compaction the member is told this from the team's state, and not from its own
// notes.
import { openQuestionsOf } from '../../team/mail/questions';
import { scopeAdvice, standingOf } from '../../team/mail/notices';
import { LEAD, USER } from '../../team/model/names';
import {
  inboxOf,
  jobsOf,
  memberOf,
  tasksHeldBy,
  waitingPlan,
  type Member,
  type Message,
  type TeamState,
} from '../../team/model/state';

/** The shares of the member's context that one text, and one group of texts, may take. */
const TEXT_SHARE = 0.03;
const GROUP_SHARE = 0.1;
const TASKS_LISTED = 50;

type Item = [label: string, text: string];

const quote = (label: string, message: Message | undefined): Item[] =>
  message ? [[`${label} (${message.id})`, message.content]] : [];

/** Queued messages are skipped, because they will still be delivered as mail. */
const received = (state: TeamState, { name }: Member, from: string): Message | undefined =>
  inboxOf(state, name).all.findLast((one) => one.from === from && one.delivery === 'wakeup' && one.state !== 'queued');

/** A subagent's job is its prompt and its result, so nothing is open with one that has finished. */
const hasFinished = (state: TeamState, other: Member): boolean =>
  other.profile.parent !== undefined && !state.working.has(other);

/** The member that gives this one its work. */
const giverOf = ({ profile }: Member): string => profile.parent ?? LEAD;

function workOf(state: TeamState, member: Member): Item[] {
  const { name, plan, todos, profile } = member;
  const tasks = tasksHeldBy(state, name).flatMap(
    ({ id, revision, status, subject, description, writeScopes, files }): Item[] => [
      [`Your task, ${id} (${status}, revision ${revision})`, subject],
      ['In full', description === subject ? '' : description],
      [scopeAdvice, writeScopes.join(', ')],
      ['Its files to start from', files?.join(', ') ?? ''],
    ],
  );
  const giver = giverOf(member);
  const job = profile.parent === undefined ? undefined : inboxOf(state, name).all[0];
  const order = received(state, member, giver);
  const isOwed = !profile.judge && memberOf(state, giver).awaiting.has(name);
  const fromUser = received(state, member, USER);
  const standing = waitingPlan(member) ? 'waits for approval' : plan?.answer?.allowed ? 'is approved' : 'was rejected';
  return [
    ...tasks,
    ...quote('You were started for this', job),
    ...quote(
      isOwed ? `You have not answered ${giver}` : `${giver} last wrote to you`,
      order === job ? undefined : order,
    ),
    [`Your plan ${standing}`, plan?.detail ?? ''],
    ...quote(
      'The user last wrote to you',
      fromUser?.content === state.goals.at(-1)?.text && name === LEAD ? undefined : fromUser,
    ),
    ['Your checklist', todos.map(({ content, status }) => `${content} (${status})`).join('; ')],
  ];
}

function openWith(state: TeamState, member: Member): Item[] {
  const { name, awaiting } = member;
  const others = [...state.members.values()].filter((other) => !hasFinished(state, other));
  const sent = (to: string): Message | undefined =>
    inboxOf(state, to).all.findLast((one) => one.from === name && one.delivery === 'wakeup');
  return [
    ...others
      .filter((other) => other.awaiting.has(name) && other.name !== giverOf(member))
      .flatMap((other) => quote(`You have not answered ${other.name}`, received(state, member, other.name))),
    ...others
      .filter((other) => awaiting.has(other.name))
      .flatMap((other) => quote(`${other.name} has not answered you`, sent(other.name))),
    ...openQuestionsOf(state, name).flatMap((question) => quote('The user has not answered you', question)),
    ...jobsOf(state, name).map(({ id, description }): Item => [`Still running, ${id}`, description]),
  ];
}

/** The lead is responsible for the whole board, so it is also told about the others' tasks. */
function boardOf(state: TeamState, { name }: Member): Item[] {
  if (name !== LEAD) return [];
  const own = tasksHeldBy(state, name);
  const others = [...state.openTasks].filter((task) => !own.includes(task));
  const more = others.length - TASKS_LISTED;
  return [
    ...others.slice(0, TASKS_LISTED).map((task): Item => ['An open task', standingOf(state, task)]),
    ['More open tasks, which team_task_list has', more > 0 ? String(more) : ''],
  ];
}

/** Shortens the texts to fit their share of the context. The long ones split evenly what the short ones leave. */
function fit(items: Item[], room: number): string[] {
  const given = items.filter(([, text]) => text);
  const space = room * GROUP_SHARE;
  const short = given.map(([, text]) => Buffer.byteLength(text)).filter((size) => size <= space / given.length);
  const left = space - short.reduce((sum, size) => sum + size, 0);
  const bytes = Math.floor(Math.min(room * TEXT_SHARE, left / Math.max(1, given.length - short.length)));
  return given.map(([label, text]) => {
    const whole = Buffer.from(text);
    return `${label}: ${whole.length > bytes ? `${whole.toString('utf8', 0, bytes)}…` : text}`;
  });
}

/** `room` is the size of the member's context, in bytes. */
export const commitmentsOf = (state: TeamState, member: Member, room: number): string[] =>
  [workOf(state, member), openWith(state, member), boardOf(state, member)].flatMap((items) => fit(items, room));
