// The terminals of members that have no interface of their own: one each, at most.
import * as vscode from 'vscode';
import type { Muster } from '../../../app';
import type { Team } from '../../../engine/team';
import { inWidget } from '../../../presentation/plain';
import { colorIdOf } from '../../../team/members/colors';
import { isGone, type Member } from '../../../team/model/state';
import { terminalTitle } from '../../../team/model/views';
import { terminalLocation, terminalLook } from '../../adapters/editor-placement';
import { MemberScreen } from './member-screen';

export class MemberTerminals {
  private readonly terminals = new Map<string, vscode.Terminal>();

  constructor(private readonly muster: Muster) {}

  show(team: Team, member: Member): void {
    this.terminalOf(team, member).show();
  }

  /** For an agent that has no interface of its own. The terminal takes no focus, and closes when the member stops. */
  showWhileLive(team: Team, member: Member): void {
    const isFirst = vscode.window.terminals.length === 0;
    const terminal = this.terminalOf(team, member);
    if (isFirst) terminal.show(true);
    team.until(() => isGone(member)).then(() => terminal.dispose(), team.logError);
  }

  private terminalOf(team: Team, { name }: Member): vscode.Terminal {
    const key = `${team.id}/${name}`;
    const terminal =
      this.terminals.get(key) ??
      vscode.window.createTerminal({
        name: inWidget(terminalTitle(team.state, name)),
        ...terminalLook(colorIdOf(team.state, name)),
        location: terminalLocation(this.muster.settings().terminal),
        pty: new MemberScreen(this.muster, team, name, () => this.terminals.delete(key)),
      });
    this.terminals.set(key, terminal);
    return terminal;
  }
}
