// Each member has one colour everywhere: `muster.member<n>` in the manifest.
import { holderOf } from '../merging/state';
import type { TeamState } from '../model/state';

const COLORS = 12;

/** From 1, by its place on the roster, which never changes. A subagent has its parent's. */
export function colorOf(state: TeamState, name: string): number | undefined {
  const holder = holderOf(state, name);
  const place = state.roster.findIndex((member) => member.name === holder);
  return place < 0 ? undefined : (place % COLORS) + 1;
}

export const colorIdOf = (state: TeamState, name: string): string => `muster.member${colorOf(state, name) ?? 1}`;
