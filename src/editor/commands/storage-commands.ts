// The workspace's stored teams: choosing among them, exporting, deleting, recovering, and getting one writable again.
import * as vscode from 'vscode';
import { refusalFor, type Restriction } from '../../engine/storage/access';
import { adoptOrphanedTeams, findOrphanedTeams, type OrphanedTeams } from '../../engine/storage/locations';
import type { Team } from '../../engine/team';
import { Refusal } from '../../team/model/refusal';
import { teamView } from '../../team/model/views';
import type { Desk } from '../desk';
import { noteReviewed } from '../views/review/last-reviewed';
import { exportJson, exportMarkdown } from '../../presentation/export';
import { count, visible } from '../../presentation/plain';
import { choose, confirm } from './asking';
import type { Commands, Target } from '../../presentation/command-ids';
import { saveAs, say } from './showing';

/** Also tells the welcome view, which offers to recover them. */
export async function lookForOrphanedTeams(desk: Desk): Promise<OrphanedTeams[]> {
  await desk.open();
  const orphaned = await findOrphanedTeams(desk.context.globalStorageUri.fsPath, desk.storage ?? '');
  await vscode.commands.executeCommand('setContext', 'muster.hasOrphanedTeams', orphaned.length > 0);
  return orphaned;
}

export function storageCommands(desk: Desk): Commands {
  async function askTeam(target: Target, title: string): Promise<Team> {
    const teams = await desk.open();
    if (target.team !== undefined) return teams.find(target.team);
    await teams.load({ archived: true });
    const choices = teams.all().map((value) => ({
      label: value.state.name,
      description: [
        value.whyReadOnly?.kind ?? teamView(value.state).status,
        new Date(value.state.createdAt).toLocaleString(),
        value === teams.selected && 'selected',
      ]
        .filter(Boolean)
        .join(', '),
      value,
    }));
    return choose(title, choices, 'This workspace has no team yet. Run "Muster: Start Team".');
  }

  async function select(target: Target): Promise<void> {
    (await desk.open()).select(await askTeam(target, 'Select Team'));
    await vscode.commands.executeCommand('muster.showTeam');
  }

  async function restricted(target: Target, kind: Restriction['kind'], none: string): Promise<Team[]> {
    const teams = (await desk.open())
      .all()
      .filter(({ id, restriction }) => restriction?.kind === kind && id === (target.team ?? id));
    if (teams.length === 0) throw new Refusal('NOT_FOUND', none);
    return teams;
  }

  async function reopen(teams: Team[], force: boolean): Promise<void> {
    for (const { id } of teams) {
      const { restriction } = await (await desk.open()).reopen(id, { force });
      if (restriction && restriction.kind !== 'archived') throw refusalFor(restriction);
    }
  }

  return {
    // From the view's title bar the editor passes the focused row, which is not what the user means to select.
    'muster.selectTeam': () => select({}),
    'muster.selectThisTeam': select,
    async 'muster.exportTeam'(target) {
      const team = await askTeam(target, 'Export Team');
      const formats = [
        { label: 'Markdown', description: 'goals, reports, tasks and mail', extension: 'md', write: exportMarkdown },
        { label: 'JSON', description: 'the same, with every transcript', extension: 'json', write: exportJson },
      ];
      const format = await choose(
        'Export As',
        formats.map((value) => ({ ...value, value })),
        '',
      );
      await saveAs(`team-${team.id}.${format.extension}`, format.write(team), { [format.label]: [format.extension] });
    },
    async 'muster.deleteTeam'(target) {
      const team = await askTeam(target, 'Delete Team');
      const detail = 'Its members stop, and its mail, tasks, transcripts, reports and worktrees are erased for good.';
      const unapplied = team.state.result?.files
        ? ' So is its change, unless you have applied it or created a branch.'
        : '';
      const undo = team.state.result?.undo ? ' Its last Apply can then not be undone.' : '';
      // A team can be deleted although its repository is gone.
      const branchesLeft = (): Promise<string[]> => team.integration.review.branches().catch(() => []);
      const known = await branchesLeft();
      const branches = known.length > 0 ? ` So do its branches: ${visible(known.join(', '))}.` : '';
      await confirm(
        `Delete ${team.state.name}?`,
        `${detail}${unapplied}${undo} Files in the workspace stay as they are.${branches}`,
        'Delete',
      );
      if (!team.whyReadOnly) await desk.call(team, 'team_shutdown');
      await (await desk.open()).delete(team);
      await noteReviewed(desk.context.workspaceState, team.id, undefined);
      const saved = (await branchesLeft()).filter((branch) => !known.includes(branch));
      if (saved.length > 0) say(`Work of ${team.state.name} that was not merged is saved as ${saved.join(', ')}.`);
    },
    async 'muster.recoverTeams'() {
      const choices = (await lookForOrphanedTeams(desk)).map((value) => ({
        label: value.folder,
        description: count(value.ids.length, 'team'),
        value,
      }));
      const orphaned = await choose(
        'Which folder was this before?',
        choices,
        'No moved or renamed folder has left teams behind.',
      );
      await adoptOrphanedTeams(orphaned, desk.storage ?? '');
      await (await desk.open()).load();
      await lookForOrphanedTeams(desk);
      say(`Recovered ${count(orphaned.ids.length, 'team')}. "Muster: Select Team" lists them, archived ones too.`);
    },
    'muster.takeOver': async (target) =>
      reopen(await restricted(target, 'elsewhere', 'No team is running in another window.'), true),
    'muster.reopenTeam': async (target) =>
      reopen(await restricted(target, 'failed', 'No team needs to be reopened.'), false),
    async 'muster.repairTeam'(target) {
      for (const team of await restricted(target, 'damaged', 'No team is damaged.')) {
        const copy = await (await desk.open()).repair(team);
        say(`${copy.state.name} continues on a copy. The damaged original is kept among the archived teams.`);
      }
    },
  };
}
