// The editor's own tools, such as those of MCP servers, as tools of a model session.
import { cancelled } from '../../engine/live-state';
import type { ToolSpec } from '../../models/port';
import { twinsOf } from '../../roles/tool-names';
import { messageOf, Refusal } from '../../team/model/refusal';
import { clearToStart } from '../gate';
import { cutAndKeep } from '../kept-output';
import { actingMember, FailedOutput, type Tool, type ToolPorts } from '../tool';

const MAX_OUTPUT_CHARS = 50_000;

/** The editor checks no input. A schema that zod cannot read is left to the tool itself. */
async function checkInput({ name, inputSchema }: ToolSpec, input: unknown): Promise<void> {
  const { checkAgainst } = await import('../json-schema.lazy');
  let problem: string | undefined;
  try {
    ({ problem } = checkAgainst(inputSchema, input));
  } catch {
    return;
  }
  if (problem) throw new Refusal('INVALID_ARGUMENT', `${name}: ${problem}`);
}

/** The editor does not say which of its tools only read, so each counts as one that writes. */
export const borrow = (spec: ToolSpec, { builtInTools, editorTools }: ToolPorts): Tool => ({
  name: spec.name,
  description: spec.description,
  inputSchema: spec.inputSchema,
  audience: 'session',
  effect: 'unknown',
  origin: 'editor',
  twins: twinsOf(spec.name, builtInTools),
  async prepare(input, call) {
    const { name } = spec;
    const { team, signal } = call;
    await checkInput(spec, input);
    await clearToStart(call, (permissions) => ({
      kind: 'tool',
      subject: `${name} ${JSON.stringify(input)}`,
      reason: permissions === 'auto' ? undefined : 'Muster cannot tell what this tool does.',
      reach: { tool: name },
    }));
    team.activities.show(actingMember(call), { status: 'working', text: `${name}, which the editor may ask about` });
    try {
      const output = await editorTools.invoke(name, input, signal);
      const shown = await cutAndKeep(call, output, MAX_OUTPUT_CHARS);
      return () => shown || 'Done.';
    } catch (error) {
      if (signal.aborted) throw cancelled();
      const failure = `${name} failed, or the user declined it: ${messageOf(error)}`;
      const shown = await cutAndKeep(call, failure, MAX_OUTPUT_CHARS);
      return () => new FailedOutput(shown);
    }
  },
});
