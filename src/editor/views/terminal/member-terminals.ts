// Terminals for members that have no interface of their own. Each member has at most one.
import * as vscode from 'vscode';
import type { Muster } from '../../../app';
import type { Team } from '../../../engine/team';
import { inWidget } from '../../../presentation/plain';
import { colorIdOf } from '../../../team/members/colors';
import { MODEL_HOST, nameKey } from '../../../team/model/names';
import { isGone, type Member } from '../../../team/model/state';
import { terminalTitle } from '../../../team/model/views';
import { terminalLocation } from '../../adapters/editor-placement';
import { openInTurn, terminalLook } from '../../adapters/terminal-look';
import { MemberScreen } from './member-screen';

const keyOf = (team: Team, name: string): string => `${team.id}/${nameKey(name)}`;

export class MemberTerminals {
  private readonly terminals = new Map<string, vscode.Terminal>();

  constructor(private readonly muster: Muster) {
    // A stopped agent is shown as a transcript. When it is brought back it opens its own terminal, which replaces the
    // transcript.
    muster.onChange(({ team, events = [] }) => {
      for (const event of events)
        if (event.type === 'member-reseated' && event.profile.host !== MODEL_HOST)
          this.close(keyOf(team, event.profile.name));
    });
  }

  show(team: Team, member: Member): void {
    this.terminalOf(team, member).show();
  }

  /** For an agent that has no interface of its own. The terminal takes no focus, and closes when the member stops. */
  showWhileLive(team: Team, member: Member): void {
    const open = (): vscode.Terminal | undefined => {
      if (isGone(member) || team.closed.aborted) return undefined;
      const isFirst = vscode.window.terminals.length === 0;
      const terminal = this.terminalOf(team, member);
      if (isFirst) terminal.show(true);
      return terminal;
    };
    openInTurn(() => Promise.resolve(open())).catch(team.logError);
    team.until(() => isGone(member)).then(() => this.close(keyOf(team, member.name)), team.logError);
  }

  /**
   * Forgets the terminal at once. The editor reports the close later, and by then the member may have a new terminal.
   */
  private close(key: string): void {
    this.terminals.get(key)?.dispose();
    this.terminals.delete(key);
  }

  private terminalOf(team: Team, { name }: Member): vscode.Terminal {
    const key = keyOf(team, name);
    const terminal: vscode.Terminal =
      this.terminals.get(key) ??
      vscode.window.createTerminal({
        name: inWidget(terminalTitle(team.state, name)),
        ...terminalLook(colorIdOf(team.state, name)),
        location: terminalLocation(this.muster.settings().terminal),
        pty: new MemberScreen(this.muster, team, name, () => {
          if (this.terminals.get(key) === terminal) this.terminals.delete(key);
        }),
      });
    this.terminals.set(key, terminal);
    return terminal;
  }
}
