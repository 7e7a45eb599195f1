// The wording for settings that are not valid.
import type { Team } from '../engine/team';
import { oneLine } from './plain';
import type { Wording } from './questions/question';

const MAX_NAMED = 3;

export interface SettingProblemView {
  text: string;
  pauses?: string;
  isInRepository: boolean;
}

export const OPEN_SETTINGS = { title: 'Open Settings', command: 'muster.openSettings' } as const;

export const problemSentence = ({ text, isInRepository }: SettingProblemView): string =>
  `In ${isInRepository ? "the repository's" : 'your'} settings: ${oneLine(text, 300)}`;

/** Problems that pause teams are listed first. */
export function problemsNotice(problems: SettingProblemView[]): string {
  const pausing = problems.filter(({ pauses }) => pauses);
  const named = [...pausing, ...problems.filter(({ pauses }) => !pauses)].slice(0, MAX_NAMED);
  const rest = problems.length - named.length;
  return [
    pausing.length > 0 && 'A budget or permission setting is not valid, so all teams are paused until you fix it.',
    ...named.map(problemSentence),
    rest > 0 && `"Muster: Check Setup" lists ${rest} more.`,
  ]
    .filter(Boolean)
    .join(' ');
}

/**
 * The wording for a team that is paused by an invalid budget or permission setting. `detail` is the problem as the
 * process that paused the team saw it.
 */
export function invalidLimitWording({ env, restriction }: Team, detail: string): Wording | undefined {
  const own = env.settings().invalidLimits?.map(({ text }) => text);
  const cause = own?.join(' ') || (restriction && detail);
  if (!cause) return undefined;
  return {
    key: 'paused-invalid-limit',
    kind: 'invalid-setting',
    icon: 'warning',
    title: 'Paused: a setting is not valid',
    sentence: `The team is paused until you fix a setting. ${cause}`,
    buttons: [OPEN_SETTINGS],
  };
}
