// Finds or installs the terminal multiplexers that the tests place agents in.
import { findProgram, Missing } from './prerequisites.mjs';

/** Gives the program's path. */
export function ensureMultiplexer(name) {
  const program = findProgram([name]);
  if (program) return program;
  throw new Missing(`The tests need ${name} on PATH: install it, then try again.`);
}
