// The tools for an agent in Chat: to hand a goal over, or to lead a team itself.
// The manifest's entries are generated from the same definitions.
import * as vscode from 'vscode';
import type { Muster } from '../../app';
import { handedGoalStatus, startHandedGoal } from '../../app/handed-goals';
import { asRefusal } from '../../engine/failures';
import { inMarkdown, wrappedCode } from '../../presentation/plain';
import { failure, toModel, type Result } from '../../team/model/refusal';
import { paragraphs } from '../../team/model/text';
import { contributedTools, TOOL_PREFIX } from '../../tools/contributed';
import { describeCall } from '../../tools/describe-call';
import { GOAL_STATUS, START_GOAL } from '../../tools/goal-tools';
import { outsideCaller } from '../../tools/outside-caller';
import { signalOf } from '../adapters/cancellation';

const A_NEW_TEAM =
  'A new team works on the goal, and each of its model requests may be billed. It asks you for whatever needs approval.';

const toolResult = (result: Result): vscode.LanguageModelToolResult =>
  new vscode.LanguageModelToolResult([new vscode.LanguageModelTextPart(JSON.stringify(result))]);

function registerGoalTools(muster: Muster): vscode.Disposable[] {
  const answer = (work: Promise<unknown>): Promise<vscode.LanguageModelToolResult> =>
    work.then(
      (value) => toolResult({ ok: true, value }),
      (error: unknown) => toolResult(failure(toModel(asRefusal(error, muster.env.log, 'STORAGE')))),
    );
  async function start(input: unknown): Promise<unknown> {
    const started = await startHandedGoal(muster, input);
    await vscode.commands.executeCommand('muster.showBoard', { team: started.team });
    return started;
  }
  return [
    vscode.lm.registerTool<unknown>(TOOL_PREFIX + START_GOAL.name, {
      prepareInvocation({ input }) {
        const invocationMessage = 'Handing the goal to Muster';
        const given = START_GOAL.input.safeParse(input).data;
        // A call with invalid input will be refused, so it needs no confirmation.
        if (!given) return { invocationMessage };
        const model = given.model && `The model is ${inMarkdown(given.model)}.`;
        const message = new vscode.MarkdownString(paragraphs(A_NEW_TEAM, model, 'The goal:', wrappedCode(given.goal)));
        return { invocationMessage, confirmationMessages: { title: 'Start a Muster team?', message } };
      },
      invoke: ({ input }) => answer(start(input)),
    }),
    vscode.lm.registerTool<unknown>(TOOL_PREFIX + GOAL_STATUS.name, {
      prepareInvocation: () => ({ invocationMessage: 'Following the Muster team' }),
      invoke: ({ input }, token) => answer(handedGoalStatus(muster, input, signalOf(token))),
    }),
  ];
}

function registerLeadTools(muster: Muster): vscode.Disposable[] {
  const callTool = outsideCaller(muster.open, muster.toolbox, 'agent-mode');
  return contributedTools(muster.builtInTools).map(({ tool: { name }, consequence }) =>
    vscode.lm.registerTool<unknown>(TOOL_PREFIX + name, {
      prepareInvocation({ input }) {
        const invocationMessage = new vscode.MarkdownString(inMarkdown(describeCall({ name, input })));
        const warning = consequence(input);
        if (!warning) return { invocationMessage };
        const message = new vscode.MarkdownString(
          `${warning}\n\n${wrappedCode(JSON.stringify(input ?? {}, undefined, 2))}`,
        );
        return { invocationMessage, confirmationMessages: { title: `Muster: ${name}`, message } };
      },
      invoke: async ({ input }, token) => toolResult(await callTool(name, input, { signal: signalOf(token) })),
    }),
  );
}

export const registerAgentModeTools = (muster: Muster): vscode.Disposable[] => [
  ...registerGoalTools(muster),
  ...registerLeadTools(muster),
];
