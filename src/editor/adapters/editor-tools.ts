// The tools in `vscode.lm.tools`: those of MCP servers and of other extensions.
import * as vscode from 'vscode';
import type { EditorTools } from '../../engine/ports/environment';
import { TOOL_PREFIX } from '../../tools/contributed';
import { tokenOf } from './cancellation';

/** A tool may answer with a tree of prompt-tsx, whose words are in its `text` fields. */
function wordsIn(node: unknown): string[] {
  if (typeof node !== 'object' || node === null) return [];
  if ('text' in node && typeof node.text === 'string') return [node.text];
  return Object.values(node).flatMap(wordsIn);
}

function textOf(part: unknown): string {
  if (part instanceof vscode.LanguageModelTextPart) return part.value;
  if (part instanceof vscode.LanguageModelPromptTsxPart) return wordsIn(part.value).join('');
  if (!(part instanceof vscode.LanguageModelDataPart)) return '';
  return /^text\/|json/.test(part.mimeType) ? new TextDecoder().decode(part.data) : `[${part.mimeType} is left out.]`;
}

export const editorTools: EditorTools = {
  // Muster's own tools are excluded, because they would let a member act as a lead. So are names that providers reject,
  // because one such name fails the whole request.
  list: () =>
    vscode.lm.tools
      .filter(({ name }) => !name.startsWith(TOOL_PREFIX) && /^[\w-]{1,64}$/.test(name))
      .map(({ name, description, inputSchema }) => ({
        name,
        description,
        inputSchema: { type: 'object', properties: {}, ...inputSchema },
      })),

  async invoke(name, input, signal) {
    const options = { input: typeof input === 'object' && input ? input : {}, toolInvocationToken: undefined };
    const { token, release } = tokenOf(signal);
    const { content } = await Promise.resolve(vscode.lm.invokeTool(name, options, token)).finally(release);
    return content.map(textOf).filter(Boolean).join('\n');
  },
};
