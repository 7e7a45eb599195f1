// An agent that Muster knows only through the protocol.
import { basename } from 'node:path';
import { ExpectedError } from '../../expected-error';
import type { Dialect } from './dialect';
import { opencode } from './opencode';

export const otherAgent = (name: string): Dialect => ({
  logIn: 'run it in a terminal',

  admit({ readOnly }) {
    if (readOnly)
      throw new ExpectedError(
        `Muster cannot keep "${name}" from writing, so it cannot be read-only. Use another host, or drop read_only.`,
      );
    return { thinkingApplied: false };
  },

  async launch(seat, program, versionOf) {
    // opencode runs commands without asking unless it is configured not to, so it is recognised under any host name.
    if ([program.command, ...program.args].some((word) => /^opencode(-ai)?([.@]|$)/.test(basename(word)))) {
      const launch = await opencode.launch(
        { ...seat, member: { ...seat.member, thinking: undefined } },
        program,
        versionOf,
      );
      return { ...launch, args: [] };
    }
    return { args: [], env: {}, choices: { model: seat.member.model } };
  },

  /** Some agents start in a mode that approves everything. By convention, the mode `default` asks. */
  async prepare(modes) {
    if (modes.available.includes('default')) await modes.set('default');
  },
});
