import * as vscode from 'vscode';
import { messageOf, Refusal } from '../../team/refusal';
import type { Desk } from '../desk';
import { offer } from '../notifications';
import { remedyFor } from '../texts/prompts';
import { Dismissed } from './asking';
import { target, type Commands, type Target } from './ids';

const toTarget = (argument: unknown): Target =>
  typeof argument === 'string' ? { text: argument } : (target.safeParse(argument).data ?? {});

export function registerCommands(desk: Desk, commands: Commands): vscode.Disposable[] {
  function report(error: unknown, { team: id }: Target): void {
    if (error instanceof Dismissed) return;
    if (!(error instanceof Refusal)) desk.env.log.error(error instanceof Error ? error : String(error));
    const team = id === undefined ? desk.teams?.current : desk.teams?.get(id);
    offer('warning', messageOf(error), remedyFor(team));
  }

  return Object.entries(commands).map(([id, run]) =>
    vscode.commands.registerCommand(id, async (argument: unknown) => {
      const about = toTarget(argument);
      try {
        await run(about);
      } catch (error) {
        report(error, about);
      }
    }),
  );
}
