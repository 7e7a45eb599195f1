// What the user has agreed to for this workspace. It is kept in the editor's storage, where a repository cannot put it.
import type * as vscode from 'vscode';
import * as z from 'zod';

const KEY = 'muster.consents';

const consents = z.object({
  commands: z.array(z.string()),
  paths: z.array(z.string()),
  tools: z.array(z.string()).default([]),
  /** The answer on each of the repository's settings, which holds for as long as it has that value, here as JSON. */
  settings: z.record(z.string(), z.object({ value: z.string(), isUsed: z.boolean() })),
});
export type Consents = z.infer<typeof consents>;

/** It is another object after every change. */
export const storedConsents = (memory: vscode.Memento): unknown => memory.get(KEY);

export const consentsIn = (memory: vscode.Memento): Consents =>
  consents.safeParse(storedConsents(memory)).data ?? { commands: [], paths: [], tools: [], settings: {} };

export const changeConsents = (memory: vscode.Memento, change: (now: Consents) => Partial<Consents>): Thenable<void> =>
  memory.update(KEY, { ...consentsIn(memory), ...change(consentsIn(memory)) });
