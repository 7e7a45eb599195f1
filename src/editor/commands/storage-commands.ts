// Commands for the workspace's stored teams: selecting, exporting, deleting, recovering, taking over, reopening and
// repairing.
import * as vscode from 'vscode';
import type { Muster } from '../../app';
import { branchesOf, deleteTeam, recoverTeams, reopenTeam, repairTeam, takeOver } from '../../app/user-actions/storage';
import type { Restriction } from '../../engine/storage/access';
import { findOrphanedTeams, type OrphanedTeams } from '../../engine/storage/locations';
import type { Team } from '../../engine/team';
import type { Commands, Target } from '../../presentation/command-ids';
import { exportJson, exportMarkdown } from '../../presentation/export';
import { deletionWarning } from '../../presentation/notices';
import { count } from '../../presentation/plain';
import { Refusal } from '../../team/model/refusal';
import { teamView } from '../../team/model/views';
import { choose, confirm, saveAs, say } from './dialogs';

/** Also tells the welcome view, which offers to recover them. */
export async function lookForOrphanedTeams(muster: Muster, globalStorage: string): Promise<OrphanedTeams[]> {
  await muster.open();
  const { storage = '', shared } = muster;
  const orphaned = [
    ...(await findOrphanedTeams(globalStorage, storage)),
    ...(shared ? await findOrphanedTeams(shared.home, shared.teams) : []),
  ];
  await vscode.commands.executeCommand('setContext', 'muster.hasOrphanedTeams', orphaned.length > 0);
  return orphaned;
}

export function storageCommands(muster: Muster, globalStorage: string): Commands {
  async function askTeam(target: Target, title: string): Promise<Team> {
    const teams = await muster.open();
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
    (await muster.open()).select(await askTeam(target, 'Select Team'));
    await vscode.commands.executeCommand('muster.showTeam');
  }

  async function restricted(target: Target, kind: Restriction['kind'], none: string): Promise<Team[]> {
    const teams = (await muster.open())
      .all()
      .filter(({ id, restriction }) => restriction?.kind === kind && id === (target.team ?? id));
    if (teams.length === 0) throw new Refusal('NOT_FOUND', none);
    return teams;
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
      await confirm(`Delete ${team.state.name}?`, deletionWarning(team.state, await branchesOf(team)), 'Delete');
      const saved = await deleteTeam(muster, team);
      if (saved.length > 0) say(`Work of ${team.state.name} that was not merged is saved as ${saved.join(', ')}.`);
    },
    async 'muster.recoverTeams'() {
      const choices = (await lookForOrphanedTeams(muster, globalStorage)).map((value) => ({
        label: value.folder,
        description: count(value.ids.length, 'team'),
        value,
      }));
      const orphaned = await choose(
        'Where was this folder before it was moved or renamed?',
        choices,
        'Muster found no teams that belong to a moved or renamed folder.',
      );
      await recoverTeams(muster, orphaned);
      await lookForOrphanedTeams(muster, globalStorage);
      say(
        `Recovered ${count(orphaned.ids.length, 'team')}. "Muster: Select Team" lists them, including archived ones.`,
      );
    },
    async 'muster.takeOver'(target) {
      for (const team of await restricted(target, 'elsewhere', 'No team is running in another window or process.'))
        await takeOver(muster, team);
    },
    async 'muster.reopenTeam'(target) {
      for (const team of await restricted(target, 'failed', 'No team needs to be reopened.'))
        await reopenTeam(muster, team);
    },
    async 'muster.repairTeam'(target) {
      for (const team of await restricted(target, 'damaged', 'No team is damaged.')) {
        const copy = await repairTeam(muster, team);
        say(`${copy.state.name} continues on a copy. The damaged original is kept among the archived teams.`);
      }
    },
  };
}
