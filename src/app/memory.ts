// The answers that Muster remembers for one folder. They are stored where a repository cannot supply them.
import * as z from 'zod';
import { projectCommands, type ProjectCommands } from '../team/merging/events';

export interface Memory {
  /** Returns the same object until the value changes. It is called often. */
  get(key: string): unknown;
  /** `get` gives the new value at once. `undefined` removes the key. */
  update(key: string, value: unknown): PromiseLike<void>;
  /** Reads and updates a value atomically. It is for a memory that other processes write too. */
  change?(key: string, next: (value: unknown) => unknown): PromiseLike<void>;
}

/** A memory that lasts only as long as the process. */
export function transientMemory(): Memory {
  const values = new Map<string, unknown>();
  return { get: (key) => values.get(key), update: (key, value) => Promise.resolve(void values.set(key, value)) };
}

/** One key of a `Memory`. A stored value of the wrong shape is treated as missing. */
interface Entry<T> {
  key: string;
  get(memory: Memory): T | undefined;
  set(memory: Memory, value: T | undefined): PromiseLike<void>;
}

const entry = <T>(key: string, shape: z.ZodType<T>): Entry<T> => ({
  key,
  get: (memory) => shape.safeParse(memory.get(key)).data,
  set: (memory, value) => memory.update(key, value),
});

const allowance = z.object({
  kind: z.enum(['write', 'read', 'hosts', 'variables']),
  target: z.string(),
  /** The allowance applies only to the setup, as it should for a package registry's token. */
  isForSetup: z.boolean().optional(),
});
export type Allowance = z.infer<typeof allowance>;

const consents = z.object({
  commands: z.array(z.string()),
  paths: z.array(z.string()),
  tools: z.array(z.string()).default([]),
  /** What sandboxed commands may do beyond `muster.sandbox`. */
  allowances: z.array(allowance).default([]),
  /** The user's answer when Muster offered the sandbox. It applies if `muster.permissions` is not set. */
  usesSandbox: z.boolean().optional(),
  outsideSandbox: z.array(z.enum(['setup', 'check'])).optional(),
  /**
   * The user's answer for each of the repository's settings. It applies while the setting still has `value`, which is
   * JSON.
   */
  settings: z.record(z.string(), z.object({ value: z.string(), isUsed: z.boolean() })),
});
export type Consents = z.infer<typeof consents>;

export const storedConsents = entry('muster.consents', consents);

const asConsents = (stored: unknown): Consents =>
  consents.safeParse(stored).data ?? { commands: [], paths: [], tools: [], allowances: [], settings: {} };

export const consentsIn = (memory: Memory): Consents => asConsents(memory.get(storedConsents.key));

/** Adds to the stored consents. If both have an answer for the same repository setting, the one in `more` wins. */
export function addConsents(memory: Memory, more: Partial<Consents>): PromiseLike<void> {
  const { key } = storedConsents;
  const union = <T>(known: T[], added: T[] = []): T[] => [
    ...new Map([...known, ...added].map((one) => [JSON.stringify(one), one])).values(),
  ];
  function next(stored: unknown): Consents {
    const { commands, paths, tools, allowances, usesSandbox, outsideSandbox, settings } = asConsents(stored);
    return {
      commands: union(commands, more.commands),
      paths: union(paths, more.paths),
      tools: union(tools, more.tools),
      allowances: union(allowances, more.allowances),
      usesSandbox: more.usesSandbox ?? usesSandbox,
      outsideSandbox: more.outsideSandbox ? union(outsideSandbox ?? [], more.outsideSandbox) : outsideSandbox,
      settings: { ...settings, ...more.settings },
    };
  }
  return memory.change?.(key, next) ?? memory.update(key, next(memory.get(key)));
}

/**
 * The user's answer when Muster offered a setup and a check. It is used for those settings that are not set. It is
 * stored here because writing `.vscode/settings.json` would change the user's files.
 */
export const answeredCommands: Entry<ProjectCommands> = entry('muster.recipe', projectCommands);

export const selectedTeam = entry('muster.selectedTeam', z.string());

/**
 * The latest commit of a team's change when the user last opened it. It is removed when the change is applied or
 * discarded.
 */
export const lastReviewed = (team: string): Entry<string> => entry(`muster.reviewed.${team}`, z.string());
