// Which state of a team's change the user has last opened. A diff stays open across a reload, so this does too.
import type * as vscode from 'vscode';
import * as z from 'zod';

const keyOf = (team: string): string => `muster.reviewed.${team}`;

export const lastReviewed = (memory: vscode.Memento, team: string): string | undefined =>
  z.string().safeParse(memory.get(keyOf(team))).data;

/** `tip` is the change's latest commit, or nothing once that has been applied or discarded. */
export const noteReviewed = (memory: vscode.Memento, team: string, tip: string | undefined): Thenable<void> =>
  memory.update(keyOf(team), tip);
