import type { Team } from '../../engine/team';
import { isRunningLow } from '../../team/budget';
import { hasWorkLeft } from '../../team/goals';
import { isTrialDue } from '../../team/merging/trial';
import { isActive, type Goal } from '../../team/model/state';
import { teamView } from '../../team/model/views';
import type { CommandId } from '../command-ids';
import { questionsHere, type Question } from '../questions';
import { settingsText } from '../questions/pauses';
import { commandsText } from '../results';
import { missingSandbox } from '../sandboxing';
import { budgetParts } from '../spending';
import { attemptsRows } from './attempt-rows';
import { changeRows } from './change-row';
import { membersRow } from './member-rows';
import { row, type Row } from './row';
import { tasksRow } from './task-rows';

export function teamRow(team: Team, isSelected: boolean): Row {
  const { state } = team;
  const { status } = teamView(state);
  const children = [
    ...questionsHere(team).map((question) => questionRow(team, question)),
    ...state.goals.map((goal, index) => goalRow(team, goal, index + 1)),
    ...trialRows(team),
    ...attemptsRows(team),
    ...stricterSettingsRows(team),
    ...noSandboxRows(team),
    ...(state.roster.length > 0 ? [...changeRows(team), spendRow(team), membersRow(team), tasksRow(team)] : []),
  ];
  return row(
    team,
    {},
    {
      // The editor remembers by id whether a row is open, and selecting a team should open it.
      id: isSelected ? 'selected' : 'team',
      label: state.name,
      description: status === 'active' ? undefined : status,
      tooltip: [state.name, state.description],
      icon: status === 'archived' ? ['archive'] : ['organization', isSelected ? 'focusBorder' : undefined],
      context: `team ${status}${hasWorkLeft(state) ? ' unfinished' : ''}${isSelected ? ' selected' : ''}`,
      children,
      collapsed: !isSelected && questionsHere(team).length === 0,
    },
  );
}

/**
 * Trying the setup and the check can take minutes, during which every member may be idle. This row shows that work is
 * going on.
 */
function trialRows(team: Team): Row[] {
  const commands = team.env.settings().projectCommands;
  if (!isActive(team.state) || !isTrialDue(team.state) || !(commands?.setup || commands?.check)) return [];
  const tooltip = [
    'Muster is trying these commands on a copy of your files. Finished tasks are checked afterwards.',
    commandsText(commands),
  ];
  return [row(team, {}, { id: 'trial', label: 'Trying the setup and the check', tooltip, icon: ['beaker'] })];
}

function stricterSettingsRows(team: Team): Row[] {
  const { tightened = [] } = team.settings();
  if (tightened.length === 0 || team.state.archived) return [];
  const values = settingsText(tightened);
  const tooltip = ['The team was started with these settings. They are stricter than yours, so it keeps them.', values];
  const look = { id: 'stricter', label: 'Stricter settings', description: values, context: 'stricter', tooltip };
  return [row(team, {}, { ...look, icon: ['lock'] })];
}

function noSandboxRows(team: Team): Row[] {
  const why = missingSandbox(team);
  if (why === undefined) return [];
  const look = { id: 'no-sandbox', label: 'No sandbox', description: why, tooltip: [why] };
  return [row(team, {}, { ...look, icon: ['unlock', 'list.warningForeground'], onClick: 'muster.checkSetup' })];
}

function spendRow(team: Team): Row {
  const [label = '', ...more] = budgetParts(team);
  const isLow = isRunningLow(team.state, team.env.settings().budget);
  return row(
    team,
    {},
    {
      id: 'spend',
      label,
      description: more.join(' · '),
      tooltip: [
        'Used for this goal. Each request may be billed.',
        ...more,
        ...(team.state.budget.used.unmetered > 0
          ? ['If an agent reports no usage for a turn, that turn counts as one request.']
          : []),
      ],
      icon: ['dashboard', isLow ? 'list.warningForeground' : undefined],
      onClick: 'muster.showStatus',
    },
  );
}

const QUESTION_CLICKS: Partial<Record<string, CommandId>> = {
  approval: 'muster.reviewRequest',
  retry: 'muster.showInbox',
  dialog: 'muster.openTerminal',
  held: 'muster.openTerminal',
  settings: 'muster.reviewSettings',
  recipe: 'muster.chooseRecipe',
  'check-problem': 'muster.showCheckProblem',
  'check-failed': 'muster.showCheckOutput',
};

const questionRow = (team: Team, question: Question): Row =>
  row(team, question.target, {
    id: `question/${question.key}`,
    label: question.from ? `${question.from} asks` : question.title,
    description: question.from ? question.title : question.description,
    tooltip: [question.sentence, question.quote],
    icon: [question.icon, 'list.warningForeground'],
    context: `need ${question.kind}`,
    onClick: QUESTION_CLICKS[question.kind.replace(/ .*/, '')],
  });

/** Whether the goal of this number has been started again, as it is when the user takes another attempt. */
const isRepeated = ({ state: { goals } }: Team, goal: number): boolean =>
  goals.slice(goal).some(({ text }) => text === goals[goal - 1]?.text);

const goalRow = (team: Team, { text, report }: Goal, goal: number): Row =>
  row(
    team,
    { goal },
    {
      id: `goal/${goal}`,
      label: text,
      description: report === undefined ? 'goal' : isRepeated(team, goal) ? 'earlier report' : 'report',
      tooltip: [text],
      ...(report === undefined
        ? { icon: ['target'] }
        : { icon: ['book'], context: 'report', onClick: 'muster.openReport' }),
    },
  );
