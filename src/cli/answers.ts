// Asks the user one pending question in the terminal. The choices are the buttons that the editor shows for it.
import { askWhatToAllow } from '../app/always-allow';
import * as answers from '../app/user-actions/answers';
import { alwaysAllow, answerRepositorySettings, chooseCommands } from '../app/user-actions/lasting-answers';
import { answerQuestion, changeModel, sendMessage } from '../app/user-actions/members';
import { allowBlocked, runOutsideSandbox, sandboxedProblem, useSandbox } from '../app/user-actions/sandbox-answers';
import { giveGoal, resumeTeam } from '../app/user-actions/teams';
import { NO_COMMANDS } from '../engine/integration/checks/project-commands';
import { membersOn } from '../engine/profiles/model-choice';
import type { Team } from '../engine/team';
import type { CommandId } from '../presentation/command-ids';
import { oneLine } from '../presentation/plain';
import type { Question } from '../presentation/questions';
import { idsIn, subjectsOf } from '../presentation/questions/alike-requests';
import { wholeText } from '../presentation/questions/approvals';
import { findApprovals } from '../team/members/approvals';
import { checkModel, keepGoalOptions, useGoalOptions } from './goal-options';
import { painted, quoted } from './output';
import { askText, choose, Dismissed, type Choice } from './prompts';
import type { Session } from './session';
import { questionText } from './summary';

interface Asking {
  session: Session;
  team: Team;
  question: Question;
  /** Aborts when the question is no longer pending. */
  signal: AbortSignal;
}
type Answer = (asking: Asking) => Promise<unknown>;

const show = (text: string): void => void process.stderr.write(`\n${painted(process.stderr, text)}\n`);

function showOutput(output: string | undefined): Promise<void> {
  show(quoted(output?.trim() ? output : 'It printed nothing.'));
  return Promise.resolve();
}

const askWords = (message: string, signal: AbortSignal): Promise<string> =>
  askText({ message, problemWith: (text) => (text ? undefined : 'This cannot be empty.') }, signal);

const requestsOf = ({ team, question }: Asking) => findApprovals(team.state, idsIn(question.target));

async function allowAlways(asking: Asking): Promise<void> {
  const { muster } = asking.session;
  const allowed = await askWhatToAllow(requestsOf(asking), muster.settings().allowedCommands, (prefix) =>
    askText({ message: prefix.prompt, initialValue: prefix.value, problemWith: prefix.validateInput }, asking.signal),
  );
  await alwaysAllow(muster, allowed);
}

async function refuseWithReason(asking: Asking): Promise<void> {
  const [{ member }] = requestsOf(asking);
  const reason = await askText({ message: `Tell ${member} why, or what to do instead` }, asking.signal);
  await answers.refuseRequest(asking.team, idsIn(asking.question.target), reason);
}

/** The user is then asked again about the remaining hosts. */
async function refuseOneHost(asking: Asking): Promise<void> {
  const requests = requestsOf(asking);
  const choices = subjectsOf(requests).map((host) => ({ label: host, value: host }));
  const host = await choose('Which host do you want to refuse?', choices, asking.signal);
  const ids = requests.filter(({ subject }) => subject === host).map(({ id }) => id);
  await answers.refuseRequest(asking.team, ids);
}

async function writeToMember({ session, team, question, signal }: Asking): Promise<void> {
  const { member = '', question: replyTo } = question.target;
  const text = await askWords(`Your message to ${member}`, signal);
  await sendMessage(session.muster, team, member, text, { replyTo });
}

/**
 * The answer is normally saved for the folder. Settings would override it, so if they name the commands, it is saved as
 * this team's options instead.
 */
async function changeCommands({ session, team, signal }: Asking): Promise<void> {
  const { muster, settings, options } = session;
  const now = team.state.offeredCommands ?? muster.settings().projectCommands ?? NO_COMMANDS;
  const ask = (message: string, initialValue: string): Promise<string> =>
    askText({ message: `${message} Leave it empty for none.`, initialValue }, signal);
  const setup = await ask('The setup prepares each worktree.', now.setup);
  const check = await ask('The check must pass before work is merged.', now.check);
  const isSet = (key: string): boolean => Object.values(settings.get(key)).some((value) => value !== undefined);
  if (!isSet('setup') && !isSet('check')) return chooseCommands(muster, { ...now, setup, check });
  Object.assign(options, { setup, check });
  await keepGoalOptions(session, team);
  await useGoalOptions(session, team);
}

async function chooseModel({ session, team, question, signal }: Asking): Promise<void> {
  const model = await askWords('Which model? Write it as for --model.', signal);
  const trying = { ...session, options: { ...session.options, model } };
  await useGoalOptions(trying, team);
  await checkModel(trying, model);
  await keepGoalOptions(trying, team);
  const names = membersOn(team.state, question.target.model ?? '').map(({ name }) => name);
  await changeModel(team, names, model);
}

const ANSWERS: Partial<Record<CommandId, Answer>> = {
  'muster.allow': ({ team, question }) => answers.allowRequest(team, idsIn(question.target)),
  'muster.alwaysAllow': allowAlways,
  'muster.refuse': ({ team, question }) => answers.refuseRequest(team, idsIn(question.target)),
  'muster.refuseWithReason': refuseWithReason,
  'muster.sendMessage': writeToMember,
  'muster.dismissQuestion': ({ team, question: { target } }) =>
    answers.dismissQuestion(team, target.member ?? '', target.question),
  'muster.releaseMember': ({ team, question }) => answers.releaseMember(team, question.target.member ?? ''),
  'muster.continueTeam': async ({ session, team, signal }) =>
    giveGoal(session.muster, { team, text: await askWords('Your message to the lead', signal) }),
  'muster.acceptRecipe': ({ session, team }) =>
    chooseCommands(session.muster, team.state.offeredCommands ?? NO_COMMANDS),
  'muster.useSandbox': ({ session }) => useSandbox(session.muster),
  'muster.allowBlocked': ({ session, team }) => allowBlocked(session.muster, team, sandboxedProblem(team)),
  'muster.runOutsideSandbox': ({ session, team }) => runOutsideSandbox(session.muster, team, sandboxedProblem(team)),
  'muster.chooseRecipe': changeCommands,
  'muster.changeCommands': changeCommands,
  'muster.showCheckProblem': ({ team }) => showOutput(team.state.trial.problem?.output),
  'muster.showCheckOutput': ({ team }) => showOutput(team.state.finalCheck.verdict?.output),
  'muster.retryTrial': ({ team }) => answers.answerCheckProblem(team, 'retry'),
  'muster.goOnUnchecked': ({ team }) => answers.answerCheckProblem(team, 'go-on'),
  'muster.retryCheck': ({ team }) => answers.overruleCheck(team, 'retry'),
  'muster.acceptAnyway': ({ team }) => answers.overruleCheck(team, 'accept'),
  'muster.resumeTeam': ({ team }) => resumeTeam(team),
  'muster.raiseBudget': ({ team }) => answers.raiseBudget(team),
  'muster.useSharedFolder': ({ team }) => answers.useSharedFolder(team),
  'muster.changeModel': chooseModel,
};

function choicesFor({ session: { muster, settings }, question }: Asking): Choice<Answer>[] {
  if (question.kind === 'invalid-setting') return [{ label: 'I Have Fixed It', value: () => settings.reload() }];
  if (question.kind === 'settings') {
    const { unanswered } = muster.settings();
    return [
      { label: 'Ignore Them', value: () => answerRepositorySettings(muster, unanswered, false) },
      { label: 'Use Them', value: () => answerRepositorySettings(muster, unanswered, true) },
    ];
  }
  const isForHosts = question.kind.startsWith('approval host');
  const choices = question.buttons.flatMap(({ title, command }) => {
    const value = isForHosts && command === 'muster.reviewRequest' ? refuseOneHost : ANSWERS[command];
    return value ? [{ label: title, value }] : [];
  });
  const takesReason = !isForHosts && question.buttons.some(({ command }) => command === 'muster.refuse');
  return takesReason ? [...choices, { label: 'Refuse with a Reason…', value: refuseWithReason }] : choices;
}

/** The editor quotes only the start of an edit and opens the rest on a click. The terminal has to show all of it. */
function wholeQuestion(asking: Asking): Question {
  if (asking.question.target.approval === undefined) return asking.question;
  return { ...asking.question, quote: wholeText(requestsOf(asking)) };
}

/** Throws `Dismissed` if the user leaves it for later, or `signal` aborts. */
export async function ask(asking: Asking): Promise<void> {
  const later: Choice<Answer> = { label: 'Leave It for Later', value: () => Promise.reject(new Dismissed()) };
  show(questionText(wholeQuestion(asking)));
  const { team, question } = asking;
  const offered = (question.choices ?? []).map((text): Choice<Answer> => ({
    label: `"${oneLine(text, 200)}"`,
    value: () => answerQuestion(team, question.key, text),
  }));
  const answer = await choose('Your answer', [...offered, ...choicesFor(asking), later], asking.signal);
  await answer(asking);
}
