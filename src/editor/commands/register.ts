import * as vscode from 'vscode';
import * as z from 'zod';
import type { Muster } from '../../app';
import { asRefusal } from '../../engine/failures';
import { GitError } from '../../git/git';
import { target, TAKES_TEXT, type Commands, type Target } from '../../presentation/command-ids';
import { remedyFor, type Question } from '../../presentation/questions';
import { failure, Refusal, type Result } from '../../team/model/refusal';
import { offer } from '../views/notifications';
import { Dismissed } from './dialogs';

export class RefusalWithRemedy extends Refusal {
  static override readonly className = 'RefusalWithRemedy';

  constructor(
    { code, message, internal }: Refusal,
    readonly remedy: Pick<Question, 'buttons' | 'target'>,
  ) {
    super(code, message, internal);
  }
}

/** An argument that is not understood must never come to mean "the current team". */
function toTarget(id: string, argument: unknown): Target {
  if (typeof argument === 'string' && TAKES_TEXT.has(id)) return { text: argument };
  const parsed = target.safeParse(argument ?? {});
  if (parsed.success) return parsed.data;
  throw new Refusal('INVALID_ARGUMENT', `${id} takes an object such as { team: id }. ${z.prettifyError(parsed.error)}`);
}

/** When a command is refused, it shows the reason to the user and also returns it as a `Result` for programs. */
export function registerCommands(muster: Muster, commands: Commands): vscode.Disposable[] {
  function report(error: unknown, id: string | undefined): Result {
    const refusal = asRefusal(error, muster.env.log, error instanceof GitError ? 'BLOCKED' : 'STORAGE');
    const team = id === undefined ? muster.teams?.current : muster.teams?.get(id);
    const remedy = error instanceof RefusalWithRemedy ? error.remedy : remedyFor(team);
    if (!(error instanceof Dismissed)) offer('warning', refusal.message, remedy);
    return failure(refusal);
  }

  return Object.entries(commands).map(([id, run]) =>
    vscode.commands.registerCommand(id, async (argument: unknown): Promise<Result> => {
      let about: Target = {};
      try {
        about = toTarget(id, argument);
        return { ok: true, value: await run(about) };
      } catch (error) {
        return report(error, about.team);
      }
    }),
  );
}
