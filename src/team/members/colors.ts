// Each member has one colour everywhere: `muster.member<n>` in the manifest.
import { holderOf } from '../merging/state';
import type { TeamState } from '../model/state';

const COLORS = 12;

/**
 * The colour's number, from 1, by the member's place on the roster, which never changes. A subagent has its parent's
 * colour.
 */
export function colorOf(state: TeamState, name: string): number | undefined {
  const holder = holderOf(state, name);
  const place = state.roster.findIndex((member) => member.name === holder);
  return place < 0 ? undefined : (place % COLORS) + 1;
}

export const colorIdOf = (state: TeamState, name: string): string => `muster.member${colorOf(state, name) ?? 1}`;
