// The palette twins of the slash commands, and what else acts on a whole team.
import * as vscode from 'vscode';
import { checkWritable } from '../../engine/storage/access';
import { submitGoal } from '../../engine/goals';
import { nameForRole } from '../../roles/template';
import { raiseBudget } from '../../team/budget';
import { USER } from '../../team/model/names';
import { Refusal } from '../../team/model/refusal';
import { isGone, isHosted, leadOf } from '../../team/model/state';
import type { Desk } from '../desk';
import type { Documents } from '../views/documents';
import * as steering from '../steering';
import { inWidget } from '../../presentation/plain';
import { statusMarkdown, tasksMarkdown } from '../../presentation/summaries';
import { askMember, askText, confirmUnlessPressed } from './asking';
import type { Commands, Target } from '../../presentation/command-ids';
import { askHost, askRole } from './setup-commands';
import { saveAs, say } from './showing';

export function teamCommands(desk: Desk, documents: Documents): Commands {
  async function giveGoal(target: Target, newTeam: boolean): Promise<{ team: string }> {
    const teams = await desk.open();
    const given = newTeam ? undefined : target.team === undefined ? teams.current : await desk.team(target.team);
    if (given) checkWritable(given);
    const lead = given && leadOf(given.state);
    const title = newTeam ? 'Start Team' : 'Write to the Lead';
    const text =
      target.text ??
      (await askText({ title, prompt: 'What should the team do?', placeHolder: 'add a --json flag and test it' }));
    const needsLead = !lead || isGone(lead) || (given.state.origin === 'user' && !isHosted(lead));
    const host =
      target.host ?? (needsLead && target.text === undefined ? await askHost(desk, 'Who should lead?') : undefined);
    const team = await submitGoal(teams, { text, host, team: given, newTeam: !given });
    if (team !== teams.selected) teams.select(team);
    say(steering.costNotice(team));
    await vscode.commands.executeCommand('muster.showTeam');
    return { team: team.id };
  }

  async function reportOf({ team: id, goal }: Target): Promise<{ path: string; report: string }> {
    const { state } = await desk.shown(id);
    const number = goal ?? state.goals.findLastIndex(({ report }) => report !== undefined) + 1;
    const report = state.goals[number - 1]?.report;
    if (report === undefined)
      throw new Refusal('NOT_FOUND', `${state.name} has no report yet. The lead writes one when a goal ends.`);
    return { path: `${state.id}/Report ${number}.md`, report: `${report}\n` };
  }

  return {
    'muster.startTeam': (target) => giveGoal(target, true),
    'muster.continueTeam': (target) => giveGoal(target, false),
    async 'muster.createTeam'({ text }) {
      await desk.open();
      say(
        await steering.createTeam(
          desk,
          text ?? (await askText({ title: 'Create Team', prompt: 'A name for the team' })),
        ),
      );
    },
    async 'muster.spawnTeammate'(target) {
      const team = await desk.writable(target.team);
      const title = 'Spawn Teammate';
      const role = target.member === undefined ? await askRole(desk.env, title) : undefined;
      const value = role && nameForRole(role, [...team.state.members.keys()]);
      const name =
        target.member ?? (await askText({ title, value, prompt: 'Its name: letters, digits, - or _' })).trim();
      const prompt =
        target.text ?? (await askText({ title, prompt: 'Its first message. Leave this empty to keep it idle.' }));
      const host =
        target.host ?? (target.text === undefined ? await askHost(desk, `Where should ${name} run?`) : undefined);
      say(await steering.spawnTeammate(desk, team, name, prompt, { host, role }));
    },
    async 'muster.sendMessage'(target) {
      const team = await desk.writable(target.team);
      const { name } = await askMember(team, target, 'Send Message');
      const question = team.state.questions.get(name);
      const text =
        target.text ?? (await askText({ title: `Message to ${name}`, prompt: question && inWidget(question.content) }));
      vscode.window.setStatusBarMessage(
        await steering.sendMessage(desk, team, name, text, { replyTo: question?.id }),
        5000,
      );
    },
    async 'muster.broadcast'(target) {
      const team = await desk.writable(target.team);
      const text =
        target.text ?? (await askText({ title: 'Broadcast Message', prompt: 'It wakes every live member.' }));
      vscode.window.setStatusBarMessage(await steering.broadcast(desk, team, text), 5000);
    },
    async 'muster.showStatus'(target) {
      const team = await desk.shown(target.team);
      await documents.showMarkdown(`${team.id}/Status.md`, statusMarkdown(team));
    },
    async 'muster.showTasks'(target) {
      const team = await desk.shown(target.team);
      await documents.showMarkdown(`${team.id}/Tasks.md`, tasksMarkdown(team.state));
    },
    'muster.pauseTeam': async (target) => steering.pauseTeam(await desk.team(target.team)),
    'muster.pauseAll': async () => Promise.all(steering.pausable((await desk.open()).all()).map(steering.pauseTeam)),
    'muster.resumeTeam': async (target) => steering.resumeTeam(await desk.team(target.team)),
    async 'muster.raiseBudget'(target) {
      const team = await desk.writable(target.team);
      const detail = 'Each budget that is spent is granted once more, for this goal.';
      await confirmUnlessPressed(target, `Raise the budget of ${team.state.name}?`, detail, 'Raise and Resume');
      await team.commit(USER, (change) => raiseBudget(change, desk.env.settings().budget));
    },
    'muster.shutdownTeam': async (target) => say(await steering.shutDownTeam(desk, await desk.team(target.team))),
    async 'muster.openReport'(target) {
      const { path, report } = await reportOf(target);
      await documents.showText(path, report);
    },
    'muster.saveReport': async (target) => saveAs('report.md', (await reportOf(target)).report, { Markdown: ['md'] }),
  };
}
