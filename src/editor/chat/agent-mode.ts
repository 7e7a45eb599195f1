// The lead's tools for Copilot's agent mode. The manifest's entries are generated from the same definitions.
import * as vscode from 'vscode';
import { contributedTools, TOOL_PREFIX } from '../../tools/contributed';
import { describeCall } from '../../tools/describe-call';
import { outsideCaller } from '../../tools/outside-caller';
import type { Tool } from '../../tools/tool';
import { signalOf } from '../adapters/cancellation';
import type { Desk } from '../desk';
import { codeBlock, inMarkdown } from '../../presentation/plain';

export function registerAgentModeTools(desk: Desk, tools: Tool[]): vscode.Disposable[] {
  const callTool = outsideCaller(desk.open, desk.toolbox, 'agent-mode');
  return contributedTools(tools).map(({ tool: { name }, consequence }) =>
    vscode.lm.registerTool<unknown>(TOOL_PREFIX + name, {
      prepareInvocation({ input }) {
        const invocationMessage = new vscode.MarkdownString(inMarkdown(describeCall({ name, input })));
        const warning = consequence(input);
        if (!warning) return { invocationMessage };
        const message = new vscode.MarkdownString(
          `${warning}\n\n${codeBlock(JSON.stringify(input ?? {}, undefined, 2))}`,
        );
        return { invocationMessage, confirmationMessages: { title: `Muster: ${name}`, message } };
      },
      async invoke({ input }, token) {
        const result = await callTool(name, input, { signal: signalOf(token) });
        return new vscode.LanguageModelToolResult([new vscode.LanguageModelTextPart(JSON.stringify(result))]);
      },
    }),
  );
}
