// Turning a name that a caller wrote into a member, or into a refusal that lists the right names.
import { nameKey, USER } from '../model/names';
import { Refusal } from '../model/refusal';
import type { Member, TeamState } from '../model/state';

export function findMember(state: TeamState, name: string): Member {
  const member = state.members.get(nameKey(name));
  if (member) return member;
  const names = state.roster.map((other) => other.name).join(', ');
  throw new Refusal('NOT_FOUND', `There is no member named ${JSON.stringify(name)}. The members are: ${names}.`);
}

/** The true spelling of a member's name, or `user`. */
export const findAddress = (state: TeamState, name: string): string =>
  nameKey(name) === USER ? USER : findMember(state, name).name;
