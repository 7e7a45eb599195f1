// The wording for a paused team: why it is paused, and the button that resumes it.
import type { Settings } from '../../engine/ports/settings';
import type { Team } from '../../engine/team';
import { spentMeasures, standingText } from '../../team/budget';
import type { Pause } from '../../team/model/events';
import { amountText } from '../../team/model/spend';
import { invalidLimitWording } from '../settings-problems';
import { dayAndTimeText } from '../../team/model/time-text';
import type { Wording } from './question';

const RESUME = { title: 'Resume', command: 'muster.resumeTeam' } as const;

export const settingsText = (settings: Settings['unanswered']): string =>
  settings.map(({ key, value }) => `muster.${key}: ${JSON.stringify(value)}`).join('\n');

export function pauseWording(team: Team, { cause, detail = '', model, resumeAt, internal }: Pause): Wording {
  const { state, env } = team;
  const invalid = cause === 'settings' && invalidLimitWording(team, detail);
  if (invalid) return invalid;
  const common = { key: `paused-${cause}`, kind: 'paused', icon: 'debug-pause', buttons: [RESUME] };
  if (internal) {
    const sentence = `The team is paused until you resume it. ${detail}`;
    return { ...common, icon: 'warning', title: 'Paused by a bug in Muster', sentence };
  }
  switch (cause) {
    case 'user':
      return {
        ...common,
        title: 'Paused',
        sentence:
          detail ||
          'The team is paused. You can still send messages and add tasks, but no member starts new work until you resume it.',
      };
    case 'restart':
      return {
        ...common,
        title: 'Paused after a restart',
        sentence: detail || 'The team has unfinished work from before the restart, and is paused until you resume it.',
      };
    case 'model': {
      const goOn = resumeAt === undefined ? RESUME : { ...RESUME, title: 'Retry Now' };
      return {
        ...common,
        kind: model === undefined ? 'paused' : 'paused model',
        icon: 'warning',
        title: resumeAt === undefined ? 'Paused: a model cannot be used' : `Paused until ${dayAndTimeText(resumeAt)}`,
        description: detail,
        sentence:
          resumeAt === undefined ? detail : `${detail} The team resumes by itself at that time, if Muster is running.`,
        buttons: model === undefined ? [goOn] : [goOn, { title: 'Change Model…', command: 'muster.changeModel' }],
        target: { model },
      };
    }
    case 'settings':
      if (env.settings().unanswered.length === 0)
        return { ...common, title: 'Paused', sentence: 'You can resume the team now.' };
      return {
        ...common,
        kind: 'settings',
        icon: 'shield',
        title: "Use the repository's settings?",
        sentence:
          "This repository's settings would give the team more permissions or make it run commands. The team is paused until you decide whether to use them.",
        quote: settingsText(env.settings().unanswered),
        buttons: [{ title: 'Review Settings…', command: 'muster.reviewSettings' }],
      };
    case 'git':
      return {
        ...common,
        kind: state.result ? 'paused' : 'paused git',
        icon: 'warning',
        title: `Paused: ${detail}`,
        sentence: `The team cannot use its worktrees, and is paused until you resume it. ${detail}`,
        buttons: state.result
          ? [RESUME]
          : [RESUME, { title: 'Work in My Folder Instead', command: 'muster.useSharedFolder' }],
      };
    case 'budget': {
      const { budget } = env.settings();
      const spent = spentMeasures(state, budget);
      if (spent.length === 0)
        return { ...common, title: 'Paused', sentence: 'The team is within its budget again, so you can resume it.' };
      const more = spent.map((measure) => amountText(measure, budget[measure] ?? 0)).join(' and ');
      return {
        ...common,
        kind: 'budget',
        icon: 'dashboard',
        title: 'Budget spent',
        sentence: `The team is paused after ${standingText(state, budget, spent)}. Nothing is lost.`,
        buttons: [{ title: `Allow Another ${more}`, command: 'muster.raiseBudget' }],
      };
    }
  }
}
