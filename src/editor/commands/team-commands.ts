// The palette versions of the slash commands, and other commands that act on a whole team.
import * as vscode from 'vscode';
import type { Muster } from '../../app';
import { raiseBudget } from '../../app/user-actions/answers';
import { broadcast, spawnTeammate } from '../../app/user-actions/members';
import {
  createTeam,
  giveGoal,
  pauseAll,
  pauseTeam,
  resumeTeam,
  retryNow,
  shutDownTeam,
} from '../../app/user-actions/teams';
import { checkWritable } from '../../engine/storage/access';
import type { Team } from '../../engine/team';
import type { Commands, Target } from '../../presentation/command-ids';
import { shutdownWarning } from '../../presentation/notices';
import { inWidget } from '../../presentation/plain';
import { statusMarkdown, tasksMarkdown } from '../../presentation/summaries';
import { nameForRole } from '../../roles/template';
import { Refusal } from '../../team/model/refusal';
import { isGone, isHosted, leadOf } from '../../team/model/state';
import type { Documents } from '../views/documents';
import { announceGoal } from '../views/notifications';
import { askAgentChoice } from './agent-questions';
import { confirm, askMember, askText, confirmUnlessPressed, saveAs, say } from './dialogs';
import { writeToMember } from './member-messages';
import { askHost, askRole } from './setup-commands';

/**
 * Asks for confirmation, unless this is the selected team and it has no work left. Returns a sentence that says what
 * happened.
 */
export async function askToShutDown(muster: Muster, team: Team): Promise<string> {
  checkWritable(team);
  const { name } = team.state;
  const { text, hasLooseEnds } = shutdownWarning(team.state);
  if (hasLooseEnds || team !== muster.teams?.selected) await confirm(`Shut down ${name}?`, text, 'Shut Down');
  const leftBehind = await shutDownTeam(muster, team);
  return [`${name} is archived. "Muster: Select Team" opens it for reading.`, ...leftBehind].join(' ');
}

export function teamCommands(muster: Muster, documents: Documents, globalState: vscode.Memento): Commands {
  async function writeToLead(target: Target): Promise<unknown> {
    const teams = await muster.open();
    const given = target.team === undefined ? teams.forGoal : await muster.team(target.team);
    if (!given && target.text === undefined)
      return vscode.commands.executeCommand('muster.startTeam').then(() => undefined);
    if (given) checkWritable(given);
    const lead = given && leadOf(given.state);
    const text = target.text ?? (await askText({ title: 'Write to the Lead', prompt: 'What should the team do?' }));
    const needsLead = !lead || isGone(lead) || (given.state.origin === 'user' && !isHosted(lead));
    const asksForHost = needsLead && target.text === undefined;
    const host = target.host ?? (asksForHost ? await askHost(muster, globalState, 'Who should lead?') : undefined);
    const agent = target.host === undefined ? await askAgentChoice(muster, host) : undefined;
    const team = await giveGoal(muster, { text, host, agent, team: given, newTeam: !given });
    if (team !== teams.selected) teams.select(team);
    announceGoal(team);
    await vscode.commands.executeCommand('muster.showTeam');
    return { team: team.id };
  }

  async function reportOf({ team: id, goal }: Target): Promise<{ path: string; report: string }> {
    const { state } = await muster.shown(id);
    const number = goal ?? state.goals.findLastIndex(({ report }) => report !== undefined) + 1;
    const report = state.goals[number - 1]?.report;
    if (report === undefined)
      throw new Refusal('NOT_FOUND', `${state.name} has no report yet. The lead writes one when a goal ends.`);
    return { path: `${state.id}/Report ${number}.md`, report: `${report}\n` };
  }

  return {
    'muster.continueTeam': writeToLead,
    async 'muster.createTeam'({ text }) {
      await muster.open();
      say(await createTeam(muster, text ?? (await askText({ title: 'Create Team', prompt: 'A name for the team' }))));
    },
    async 'muster.spawnTeammate'(target) {
      const team = await muster.writable(target.team);
      const title = 'Spawn Teammate';
      const role = target.member === undefined ? await askRole(muster.env, title) : undefined;
      const value = role && nameForRole(role, [...team.state.members.keys()]);
      const name =
        target.member ?? (await askText({ title, value, prompt: 'Its name: letters, digits, - or _' })).trim();
      const prompt =
        target.text ?? (await askText({ title, prompt: 'Its first message. Leave this empty to keep it idle.' }));
      const host =
        target.host ??
        (target.text === undefined ? await askHost(muster, globalState, `Where should ${name} run?`) : undefined);
      const agent = target.host === undefined ? await askAgentChoice(muster, host) : undefined;
      say(await spawnTeammate(muster, team, name, prompt, { host, role, ...agent }));
    },
    async 'muster.sendMessage'(target) {
      const team = await muster.writable(target.team);
      const { name } = await askMember(team, target, 'Send Message');
      vscode.window.setStatusBarMessage(await writeToMember(muster, team, name, target), 5000);
    },
    async 'muster.broadcast'(target) {
      const team = await muster.writable(target.team);
      const text =
        target.text ??
        (await askText({
          title: 'Broadcast Message',
          prompt: 'The message goes to every member that has not stopped, and wakes those that are idle.',
        }));
      vscode.window.setStatusBarMessage(await broadcast(muster, team, text), 5000);
    },
    async 'muster.showStatus'(target) {
      const team = await muster.shown(target.team);
      await documents.showMarkdown(`${team.id}/Status.md`, statusMarkdown(team));
    },
    async 'muster.showTasks'(target) {
      const team = await muster.shown(target.team);
      await documents.showMarkdown(`${team.id}/Tasks.md`, tasksMarkdown(team.state));
    },
    'muster.pauseTeam': async (target) => pauseTeam(await muster.team(target.team)),
    'muster.pauseAll': () => pauseAll(muster),
    'muster.resumeTeam': async (target) => resumeTeam(await muster.team(target.team)),
    async 'muster.retryNow'(target) {
      vscode.window.setStatusBarMessage(inWidget(await retryNow(await muster.team(target.team))), 5000);
    },
    async 'muster.raiseBudget'(target) {
      const team = await muster.writable(target.team);
      const detail = 'For each limit that the team has reached, it may spend the same amount again on this goal.';
      await confirmUnlessPressed(target, `Raise the budget of ${team.state.name}?`, detail, 'Raise and Resume');
      await raiseBudget(team);
    },
    'muster.shutdownTeam': async (target) => say(await askToShutDown(muster, await muster.team(target.team))),
    async 'muster.openReport'(target) {
      const { path, report } = await reportOf(target);
      await documents.showText(path, report);
    },
    'muster.saveReport': async (target) => saveAs('report.md', (await reportOf(target)).report, { Markdown: ['md'] }),
  };
}
