// Where a team's attempts stand. Each is a teammate with one task. All are checked, and only the chosen one is merged.
import { mustBeListed, type ToolFacts } from '../members/tool-limits';
import { isUntaken } from '../merging/result';
import { Refusal } from '../model/refusal';
import { jobsOf, leadOf, type Attempt, type Member, type Task, type TeamState } from '../model/state';

export const MIN_ATTEMPTS = 2;
export const MAX_ATTEMPTS = 4;

/** The only team tools that an attempt may use. */
const TEAM_TOOLS = ['team_task_update', 'read_goal', 'job_output', 'job_kill'];

export const isBeyondAttempt = (tool: ToolFacts): boolean =>
  (!mustBeListed(tool) || tool.effect === 'delegates' || tool.name === 'write_todos') &&
  !TEAM_TOOLS.includes(tool.name);

export const attemptsOf = (state: TeamState): Attempt[] => state.attempts?.all ?? [];

export const isAttempt = (state: TeamState, name: string): boolean =>
  attemptsOf(state).some(({ member }) => member.name === name);

export const hasGoalAsTask = (state: TeamState, member: Member): boolean =>
  attemptsOf(state).some((one) => one.member === member && one.task.description === state.goals.at(-1)?.text);

export const chosenAttempt = (state: TeamState): Attempt | undefined =>
  attemptsOf(state).find(({ task }) => task.id === state.attempts?.choice?.task);

/** Whether the task is an attempt other than the chosen one. Its work is kept, and is not merged. */
export const isRival = (state: TeamState, task: Task): boolean =>
  attemptsOf(state).some((attempt) => attempt.task === task) && task.id !== state.attempts?.choice?.task;

/** The attempts that can still be chosen. There are none once a choice has been made. */
export const contenders = (state: TeamState): Attempt[] =>
  state.attempts?.choice ? [] : attemptsOf(state).filter(({ whyDropped }) => whyDropped === undefined);

/** Whether a contender has work that passed the merge queue. */
export const hasPassed = ({ task }: Attempt): boolean => task.status === 'completed' && task.work !== undefined;

/** The contenders that are still at work, although another has passed. */
export const stragglers = (state: TeamState): Attempt[] =>
  contenders(state).some(hasPassed) ? contenders(state).filter(({ task }) => task.status === 'in_progress') : [];

const restingAttempts = (state: TeamState): Attempt[] =>
  contenders(state).filter(
    ({ task, member }) =>
      task.status === 'in_progress' &&
      member.lastTurn?.interrupted === false &&
      !state.working.has(member) &&
      !state.summoned.has(member.name) &&
      !state.questions.has(member.name),
  );

/** Contenders that have come to rest without completing their task, even after a reminder. */
export const silentAttempts = (state: TeamState): Attempt[] =>
  restingAttempts(state).filter(({ member }) => jobsOf(state, member.name).length === 0);

/** Contenders that will wake only when a background command ends, which a server never does. */
export const waitingForCommands = (state: TeamState): Attempt[] =>
  restingAttempts(state).filter(({ member }) => jobsOf(state, member.name).length > 0);

/**
 * Whether the member is an attempt that can be dropped if its model is unusable, because another attempt uses a
 * different host or model. Pausing the team would stop that attempt too.
 */
export function canDoWithout(state: TeamState, member: Member): boolean {
  const left = contenders(state);
  const isElsewhere = ({ profile }: Member): boolean =>
    profile.host !== member.profile.host || profile.model !== member.profile.model;
  return left.some((one) => one.member === member) && left.some((one) => isElsewhere(one.member));
}

export function isComparisonDue(state: TeamState): boolean {
  const left = contenders(state);
  return left.length > 1 && left.every(hasPassed) && !state.attempts?.comparison;
}

/** Whether the lead has taken no turn since the attempts started, or since one was last chosen. */
export const isLedByCode = (state: TeamState): boolean =>
  state.attempts !== undefined && state.attempts.leadTurn === leadOf(state).turn;

export const hasNoWinner = (state: TeamState): boolean =>
  state.attempts !== undefined && state.goals.length === 1 && !state.attempts.choice && contenders(state).length === 0;

/** Whether the team's change holds all of the task's work, and none of that has gone into the user's files. */
export function isWhollyUnapplied({ result }: TeamState, { merges: [first] }: Task): boolean {
  return !!result && !!first && isUntaken(result, first.to);
}

/** Finds an attempt by its number (from 1), the name of its member, or the id of its task. */
export function findAttempt(state: TeamState, written: string | number): Attempt {
  const all = attemptsOf(state);
  const wanted = String(written).trim().toLowerCase();
  const found = all.find(({ task, member }, index) => [String(index + 1), member.name, task.id].includes(wanted));
  if (found) return found;
  const hint =
    all.length > 0 ? `The attempts are numbered from 1 to ${all.length}.` : 'It was not started with several attempts.';
  throw new Refusal('NOT_FOUND', `${state.name} has no attempt ${JSON.stringify(wanted)}. ${hint}`);
}
