// A team carries its permissions and budgets in its journal, so that running it from elsewhere never widens them.
import { isDeepStrictEqual } from 'node:util';
import { isStricter } from '../permissions/judge';
import { notify } from '../team/mail/mailbox';
import type { Change } from '../team/model/change';
import type { CarriedSettings } from '../team/model/events';
import { USER } from '../team/model/names';
import { MEASURES } from '../team/model/spend';
import type { TeamState } from '../team/model/state';
import type { Environment } from './ports/environment';
import type { Settings } from './ports/settings';

type Source = Pick<Environment, 'settings' | 'runner'>;

/**
 * The carried settings that limit this process. In a window, a team that the editor started has none: it follows the
 * editor's settings, whether they become stricter or looser.
 */
const bindingSettings = ({ carried }: TeamState, { runner }: Source): CarriedSettings | undefined =>
  carried?.isFromEditor && runner === 'window' ? undefined : carried;

/** This process's settings as they hold for one team. */
export function settingsFor(state: TeamState, source: Source): Settings {
  const settings = withinCarried(state, source);
  const { chosenBudget } = state;
  return chosenBudget ? { ...settings, budget: { ...settings.budget, ...chosenBudget } } : settings;
}

/** For each setting that the team carries, takes the stricter of the team's value and this process's. */
function withinCarried(state: TeamState, source: Source): Settings {
  const own = source.settings();
  const carried = bindingSettings(state, source);
  if (!carried) return own;
  const permissions = isStricter(carried.permissions, own.permissions) ? carried.permissions : own.permissions;
  const budget = { ...own.budget };
  const tightened: Settings['tightened'] =
    permissions === own.permissions ? [] : [{ key: 'permissions', value: permissions }];
  for (const measure of MEASURES) {
    const value = carried.budget[measure];
    if (value === undefined || value >= (budget[measure] ?? Infinity)) continue;
    budget[measure] = value;
    tightened.push({ key: `budget.${measure}`, value });
  }
  return { ...own, permissions, budget, prices: { ...carried.prices, ...own.prices }, tightened };
}

/** Leaves out the fallback for an invalid setting, which would otherwise keep limiting the team after the fix. */
function toCarry({ permissions, budget, prices, invalidLimits = [] }: Settings, { runner }: Source): CarriedSettings {
  const isValid = (key: string): boolean => !invalidLimits.some((invalid) => invalid.key === key);
  const limits = Object.entries(budget).filter(
    ([measure, limit]) => Number.isFinite(limit) && isValid(`budget.${measure}`),
  );
  return {
    permissions: isValid('permissions') ? permissions : 'auto',
    budget: Object.fromEntries(limits),
    // A cost budget needs the prices in order to count anything.
    prices: budget.cost === undefined ? {} : withoutGaps(prices),
    isFromEditor: runner === 'window',
    ...(invalidLimits.length > 0 && { isIncomplete: true }),
  };
}

export const settingsToCarry = (source: Source): CarriedSettings => toCarry(source.settings(), source);

const leftSandbox = ({ permissions }: CarriedSettings): string =>
  `This team has left the sandbox, since muster.permissions is "${permissions}" here. Its commands, the setup and the check ` +
  'now run with your rights. To use the sandbox again, set it to "sandbox".';

function carry(change: Change, settings: CarriedSettings): void {
  const { carried } = change.state;
  // Never replace the team's stored settings with an incomplete set.
  if ((settings.isIncomplete && carried) || isDeepStrictEqual(settings, carried)) return;
  change.emit({ type: 'settings-carried', settings });
  if (carried?.permissions === 'sandbox' && settings.permissions !== 'sandbox')
    notify(change, USER, 'quiet', leftSandbox(settings));
}

/** Makes this process's settings the team's, also where they are wider. Only the user may ask for that. */
export function replaceCarriedSettings(change: Change, source: Source): void {
  carry(change, settingsToCarry(source));
}

/**
 * Stores this process's settings if the team carries none yet, if it follows the editor's settings, or if a setting
 * that was invalid has since been fixed.
 */
export function updateCarriedSettings(change: Change, source: Source): void {
  const { state } = change;
  if (state.archived) return;
  const carried = bindingSettings(state, source);
  if (!carried) replaceCarriedSettings(change, source);
  if (!carried?.isIncomplete) return;
  const mended = toCarry(withinCarried(state, source), source);
  // `edit` counts as stricter, but would take the check out of the sandbox.
  const permissions = carried.permissions === 'sandbox' ? 'sandbox' : mended.permissions;
  carry(change, { ...mended, permissions, isFromEditor: carried.isFromEditor });
}

const withoutGaps = <T>(values: Partial<Record<string, T>>): Record<string, T> =>
  Object.fromEntries(Object.entries(values).flatMap(([key, value]) => (value === undefined ? [] : [[key, value]])));
