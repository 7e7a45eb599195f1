// The lead's tools for Copilot's agent mode. The manifest's entries are generated from the same definitions.
import * as vscode from 'vscode';
import type { Muster } from '../../app';
import { codeBlock, inMarkdown } from '../../presentation/plain';
import { contributedTools, TOOL_PREFIX } from '../../tools/contributed';
import { describeCall } from '../../tools/describe-call';
import { outsideCaller } from '../../tools/outside-caller';
import { signalOf } from '../adapters/cancellation';

export function registerAgentModeTools(muster: Muster): vscode.Disposable[] {
  const callTool = outsideCaller(muster.open, muster.toolbox, 'agent-mode');
  return contributedTools(muster.builtInTools).map(({ tool: { name }, consequence }) =>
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
