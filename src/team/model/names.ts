import { Refusal } from './refusal';

export const USER = 'user';
export const LEAD = 'lead';
/** The owner of a task that goes to the first free teammate. */
export const ANYONE = 'anyone';
/** The sender of Muster's own notices, such as a task's start. */
export const MUSTER = 'muster';
/** The holder of a worktree that is prepared before it is known who will need it. */
export const SPARE = 'muster.spare';
/** The host of a lead that Muster does not run: the user, Copilot's agent mode or another extension. */
export const OUTSIDE = 'outside';
/** The host of a language-model session. */
export const MODEL_HOST = 'model';

export const RESERVED = [USER, LEAD, ANYONE, MUSTER];

/** The form in which names are compared. */
export function nameKey(name: string): string {
  const key = name.trim().toLowerCase();
  return key === 'team-lead' || key === 'team_lead' ? LEAD : key;
}

/** Muster itself, one of its judges, or the holder of a judge's worktree. */
export const isMustersOwn = (name: string): boolean => name.split('.')[0] === MUSTER;

export const hasAuthority = (name: string): boolean => name === LEAD || name === USER;

export function checkTeammateName(name: string): void {
  if (!/^[\p{L}\p{N}_-]{1,64}$/u.test(name)) {
    const shown = JSON.stringify(name.slice(0, 80));
    throw new Refusal('INVALID_ARGUMENT', `${shown} cannot be a name. Use 1 to 64 letters, digits, "-" or "_".`);
  }
  if (RESERVED.includes(nameKey(name))) {
    throw new Refusal('NAME_TAKEN', `The name "${name}" is reserved. Choose another, such as "builder".`);
  }
}
