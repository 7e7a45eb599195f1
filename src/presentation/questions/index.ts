// The wording of everything that waits for the user. The tree, chat and notifications all show these questions.
import { explain, type Restriction } from '../../engine/storage/access';
import type { Team } from '../../engine/team';
import { LEAD } from '../../team/model/names';
import { pendingUserActions, type PendingUserAction } from '../../team/pending-user-actions';
import { withClickToken } from '../click-token';
import { count } from '../plain';
import { isFirstOfAlike } from './alike-requests';
import { approvalWording } from './approvals';
import { problemWording } from './check-problems';
import { pauseWording } from './pauses';
import { offerWording } from './project-commands';
import type { Question, Wording } from './question';
import { retryWordings } from './retries';

export type { Question };

function needed(team: Team, need: PendingUserAction): Wording {
  switch (need.kind) {
    case 'paused':
      return pauseWording(team, need.pause);
    case 'approval':
      return approvalWording(team.state, need.approval);
    case 'held':
      return {
        key: `held-${need.member}`,
        kind: 'held',
        icon: 'sync-ignored',
        title: `${need.member} is paused because it is repeating itself`,
        sentence: `${need.reason}. It stays paused until you write to it or let it go on.`,
        buttons: [
          { title: 'Write to It', command: 'muster.sendMessage' },
          { title: 'Let It Go On', command: 'muster.releaseMember' },
        ],
        target: { member: need.member },
      };
    case 'question': {
      const { id, from, content, choices } = need.message;
      return {
        key: id,
        kind: 'question',
        icon: 'question',
        from,
        title: content,
        sentence: `${from} is waiting for your answer.`,
        quote: content,
        choices,
        buttons: [
          { title: 'Reply', command: 'muster.sendMessage' },
          { title: 'Dismiss', command: 'muster.dismissQuestion' },
        ],
        target: { member: from, question: id },
      };
    }
    case 'project-commands':
      return offerWording(team, need.commands);
    case 'check-problem':
      return problemWording(need.problem);
    case 'check-failed':
      return {
        kind: 'check-failed',
        icon: 'error',
        title: 'The whole change fails its check',
        sentence: `The goal is not done. ${need.verdict.summary}`,
        buttons: [
          { title: 'Show Output', command: 'muster.showCheckOutput' },
          { title: 'Retry', command: 'muster.retryCheck' },
          { title: 'Accept Anyway', command: 'muster.acceptAnyway' },
        ],
      };
    case 'lead-failed':
      return {
        kind: 'stalled',
        icon: 'error',
        title: 'The lead has failed',
        sentence: `The lead has failed: ${need.error} Write to it to bring it back with its history.`,
        buttons: [{ title: 'Write to the Lead', command: 'muster.continueTeam' }],
      };
    case 'lead-mail':
      return {
        kind: 'lead-mail',
        icon: 'mail',
        title: `${count(need.count, 'message')} for the lead`,
        sentence: `The team is idle, and its lead has ${count(need.count, 'unread message')}.`,
        buttons: [{ title: 'Show Inbox', command: 'muster.showInbox' }],
        target: { member: LEAD },
      };
    case 'stalled':
      return {
        kind: 'stalled',
        icon: 'warning',
        title: 'Nobody is working',
        sentence: `The team has stopped before finishing${need.openTasks > 0 ? `, with ${count(need.openTasks, 'open task')}` : ''}. Tell the lead how to go on.`,
        buttons: [{ title: 'Write to the Lead', command: 'muster.continueTeam' }],
      };
  }
}

const atDialog = ({ member: { name }, text }: ReturnType<Team['dialogs']>[number]): Wording => ({
  key: `dialog-${name}`,
  kind: 'dialog',
  icon: 'terminal',
  from: name,
  title: text,
  sentence: `${name} is waiting for you at ${text}.`,
  buttons: [{ title: 'Open Terminal', command: 'muster.openTerminal' }],
  target: { member: name },
});

const closedTerminals = ({ state, activities }: Team): Wording[] =>
  state.roster
    .filter((member) => activities.of(member)?.isTerminalClosed)
    .map(({ name }) => ({
      key: `closed-${name}`,
      kind: 'dialog closed',
      icon: 'terminal',
      from: name,
      title: 'Its terminal was closed',
      sentence: `The terminal of ${name} was closed. Unless you open it again within a minute, ${name} stops and gives up its work.`,
      buttons: [{ title: 'Open Terminal', command: 'muster.openTerminal' }],
      target: { member: name },
      isUrgent: true,
    }));

/** Whether the question takes only a click or a key to answer, while the rest of the team keeps working. */
export const isPassing = ({ kind, isUrgent }: Question): boolean =>
  !isUrgent && /^(approval|check-problem|dialog|recipe|retry|settings)/.test(kind);

const RUNNERS = {
  window: { icon: 'multiple-windows', title: 'Running in another window' },
  command: { icon: 'terminal', title: 'Running in a terminal' },
  background: { icon: 'server-process', title: 'Running in the background' },
};

function restricted(restriction: Exclude<Restriction, { kind: 'archived' }>): Wording {
  const common = { kind: restriction.kind, icon: 'error', sentence: explain(restriction) };
  switch (restriction.kind) {
    case 'elsewhere':
      return {
        ...common,
        ...RUNNERS[restriction.owner?.runner ?? 'window'],
        buttons: [{ title: 'Take Over', command: 'muster.takeOver' }],
      };
    case 'unclaimed':
      return { ...common, icon: 'debug-stop', title: 'Not running', buttons: [] };
    case 'failed':
      return {
        ...common,
        title: 'Cannot write the journal',
        buttons: [{ title: 'Reopen', command: 'muster.reopenTeam' }],
      };
    case 'damaged':
      return {
        ...common,
        title: 'The journal is damaged',
        buttons: [{ title: 'Repair on a Copy', command: 'muster.repairTeam' }],
      };
    case 'newer':
      return { ...common, title: 'Stored by a newer Muster', buttons: [] };
  }
}

const questionFor = ({ id }: Team, wording: Wording): Question => ({
  ...wording,
  key: wording.key ?? wording.kind,
  target: withClickToken({ ...wording.target, team: id }),
});

/** Everything that the team is waiting for, even if this process could not answer it. */
export const questionsOf = (team: Team): Question[] =>
  [
    ...pendingUserActions(team.state)
      .filter((need) => need.kind !== 'approval' || isFirstOfAlike(team.state, need.approval))
      .map((need) => needed(team, need)),
    ...team.dialogs().map(atDialog),
  ].map((wording) => questionFor(team, wording));

/** The team's waits for a model provider. They end by themselves and need no answer. */
export const retriesOf = (team: Team): Question[] => retryWordings(team).map((wording) => questionFor(team, wording));

/**
 * Whether the team runs in a terminal or in the background. It has no window of its own then, so this window shows its
 * questions.
 */
const isWatched = ({ restriction }: Team): boolean =>
  restriction?.kind === 'elsewhere' && (restriction.owner?.runner ?? 'window') !== 'window';

/** The questions to show in this process. If the team is read-only here, the first one explains why. */
export function questionsHere(team: Team): Question[] {
  const { whyReadOnly } = team;
  if (!whyReadOnly)
    return [...questionsOf(team), ...closedTerminals(team).map((one) => questionFor(team, one)), ...retriesOf(team)];
  if (whyReadOnly.kind === 'archived') return [];
  const reason = questionFor(team, restricted(whyReadOnly));
  const afterTakeOver = (question: Question): Question => ({
    ...question,
    kind: 'elsewhere waiting',
    sentence: `${question.sentence} Take the team over to answer.`,
    choices: undefined,
    buttons: reason.buttons,
    target: reason.target,
  });
  const retries = retriesOf(team).map((retry) => ({ ...retry, kind: 'elsewhere waiting', buttons: [] }));
  return isWatched(team) ? [reason, ...questionsOf(team).map(afterTakeOver), ...retries] : [reason];
}

/**
 * Leaves out the entry that says a team runs in a terminal or in the background. That needs no answer, so only the tree
 * shows it.
 */
export const questionsToAnswer = (team: Team): Question[] =>
  questionsHere(team).filter(({ key }) => key !== 'elsewhere' || !isWatched(team));

export const isRetry = ({ key }: Pick<Question, 'key'>): boolean => key.startsWith('retry-');

/** A team that the user has paused is not waiting for them, nor is one that waits for a provider. */
export const waitingFor = (team: Team): Question[] =>
  questionsToAnswer(team).filter((question) => question.key !== 'paused-user' && !isRetry(question));

/** The buttons to show with a refusal that may have been caused by the team's restriction. */
export function remedyFor(team: Team | undefined): Pick<Question, 'buttons' | 'target'> {
  const [question] = team?.restriction ? questionsHere(team) : [];
  return { buttons: question?.buttons ?? [], target: question?.target ?? {} };
}
