// The words of the mail that Muster itself sends to members.
import { excerpt, paragraphs } from '../model/text';
import { isLoneLead } from '../members/lone-lead';
import { tailOf } from '../merging/output-tail';
import { remarksText } from '../merging/remarks';
import { isFailure } from '../merging/state';
import { MODEL_HOST, nameKey } from '../model/names';
import {
  isTeammate,
  leadOf,
  openBlockers,
  taskOf,
  waitingPlan,
  type Job,
  type Task,
  type TeamState,
} from '../model/state';

export const titled = (task: Task): string => `${task.id} "${excerpt(task.subject, 120)}"`;
const section = (heading: string, lines: string[]): string | false =>
  lines.length > 0 && [heading, ...lines].join('\n');
const outcome = (task: Task): string =>
  paragraphs(
    `- ${titled(task)}${task.verdict ? ` (${task.verdict.outcome})` : ''}, by ${task.owner ?? 'nobody'}: ${task.result ?? '(no result)'}`,
    remarksText({ flags: task.verdict?.flags }),
  );

export function standingOf(state: TeamState, task: Task): string {
  const blockers = openBlockers(state, task).map(({ id }) => id);
  const blocked = blockers.length > 0 ? `, blocked by ${blockers.join(', ')}` : '';
  const owner = state.members.get(nameKey(task.owner ?? ''));
  const plan = owner && waitingPlan(owner) ? ', whose plan waits for approval' : '';
  const question = owner && state.questions.has(owner.name) ? ", who waits for the user's answer" : '';
  return `${titled(task)}: ${task.status}, owner ${task.owner ?? 'nobody'}${plan}${question}, revision ${task.revision}${blocked}`;
}

/** Small models make a call that is spelt out far more surely than one that is described. */
function completingCall(state: TeamState, { id, revision, owner }: Task): string {
  const member = state.members.get(nameKey(owner ?? ''));
  const ending = member && isTeammate(member) && member.profile.host === MODEL_HOST ? ', end_turn true' : '';
  return `team_task_update with task_id "${id}", expected_revision ${revision}, action "complete"${ending} and a result`;
}

export const startOf = ({ id }: Task): string => `${id} is yours and has started`;

export const scopeAdvice = 'It is expected to change these files, and others only if it must';

export const taskStarted = (state: TeamState, task: Task): string =>
  paragraphs(
    `${startOf(task)} (revision ${task.revision}): ${task.subject}`,
    task.description !== task.subject && task.description,
    task.writeScopes.length > 0 && `${scopeAdvice}: ${task.writeScopes.join(', ')}`,
    Boolean(task.files?.length) && `Start from: ${task.files?.join(', ') ?? ''}`,
    task.work !== undefined && 'The work that was done on it so far is in your folder. Look at it first.',
    task.returns > 0 && paragraphs(`It has come back. ${task.verdict?.summary ?? ''}`, task.verdict?.output),
    section(
      'Results of the tasks it waited for:',
      task.blockedBy.map((id) => outcome(taskOf(state, id))),
    ),
    `Do this work now, with your tools for files. When it is done, call ${completingCall(state, task)}.`,
  );

export const taskTakenAway = (task: Task, by: string, action: string): string =>
  `${titled(task)} is no longer yours (${action}, by ${by}). Stop working on it.`;

/** `isWatched` means that the user has typed into the member's terminal before. */
export const reminder = (held: Task[], isWatched: boolean): string =>
  paragraphs(
    isWatched
      ? 'Report to the lead now. If you need an answer from the user first, ask with send_message to "user" instead.'
      : 'Report to the lead now. No human is reading your replies.',
    ...held.map(
      (task) =>
        `${titled(task)} is still in progress. With team_task_update at revision ${task.revision}, ` +
        'complete it with a result, or release it if you cannot finish it.',
    ),
  );

export const silentAfterReminder = (name: string, held: Task[]): string =>
  held.length > 0
    ? `${name} is idle but still holds ${held.map(titled).join(', ')}, even after a reminder. Write to it, or reassign the work.`
    : `${name} is idle and has not reported, even after a reminder. Write to it, or give the work to someone else.`;

const givenBack = (freed: Task[]): string | false =>
  freed.length > 0 && `Given back to the board: ${freed.map(titled).join(', ')}.`;

export const memberFailed = (name: string, error: string, freed: Task[]): string =>
  paragraphs(
    `${name} has failed: ${error}`,
    givenBack(freed),
    'Spawning the same name brings it back with its history.',
  );

/** How many tasks of each kind a digest lists. */
const DIGEST_TASKS = 50;

export function boardDigest(state: TeamState): string {
  const completed = [...state.news.tasks].filter((task) => task.status === 'completed');
  const open = [...state.openTasks];
  // A verdict from an earlier goal says nothing about this one.
  const verdict = state.unreported.verdict && state.finalCheck.verdict;
  const hasFailed = isFailure(verdict);
  const isLone = isLoneLead(state, leadOf(state));
  return paragraphs(
    isLone ? 'Muster has taken your work in.' : 'Everyone else has come to rest.',
    section('Completed:', completed.slice(-DIGEST_TASKS).map(outcome)),
    section(
      'Still open, and nobody is working on these:',
      open.slice(0, DIGEST_TASKS).map((task) => `- ${standingOf(state, task)}`),
    ) ||
      (!isLone && 'No task is open.'),
    // A failure has already been sent as a separate message.
    !hasFailed && verdict && paragraphs(verdict.summary, verdict.output && tailOf(verdict.output)),
    remarksText(verdict),
    Math.max(completed.length, open.length) > DIGEST_TASKS && 'There are more: see team_task_list.',
  );
}

export const userIntervened = (ids: string[]): string =>
  `Since your last turn the user has stopped or changed: ${ids.slice(0, DIGEST_TASKS).join(', ')}. ` +
  'Nobody is working and no task is open. Do not restart what the user ended: report where the goal stands.';

export const jobEnded = (job: Job, status: string, output: string): string =>
  paragraphs(`${job.id} (${excerpt(job.description, 120)}): ${status}.`, output);

export const agentClosed = (name: string, freed: Task[]): string =>
  paragraphs(`${name} has stopped: the user closed its terminal, or quit its agent.`, givenBack(freed));

/** A notice for the user when no window runs the team. */
export const terminalClosed = (name: string): string =>
  `The terminal of ${name} was closed. Run "muster resume" within a minute to open it again. Otherwise ${name} stops and gives up its tasks.`;

export const planSubmitted = (name: string, plan: string): string =>
  paragraphs(`${name} changes nothing until you answer its plan with evaluate_plan. It wrote:`, plan);

export const planEvaluated = (by: string, isApproved: boolean, feedback: string | undefined): string =>
  paragraphs(
    isApproved
      ? `The ${by} has approved your plan. You have the tools to change files now. Carry it out.`
      : `The ${by} has rejected your plan. Revise it, and call submit_plan again.`,
    feedback && `Feedback: ${feedback}`,
  );

export const relaunched =
  'Your process was restarted in the middle of a turn. The outcome of your last step is unknown: check it, then go on.';

export const wasLimited =
  'A limit of your provider cut your turn short. You get this once the team has resumed. Go on.';

export const undelivered = (name: string, waitingFor: string): string =>
  `Mail to ${name} is still undelivered after a minute: it is waiting for ${waitingFor}. ` +
  'The mail is kept, so do not send it again.';
