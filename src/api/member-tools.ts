// Tools that other extensions give to model sessions.
import { cancelled } from '../engine/live-state';
import { messageOf, Refusal } from '../team/model/refusal';
import { clearToStart } from '../tools/gate';
import type { Tool } from '../tools/tool';
import type { Toolbox } from '../tools/toolbox';
import type { Disposable, MemberTool } from './muster';

function adapt(tool: MemberTool): Tool {
  const { name, description, inputSchema } = tool;
  if (!/^[\w-]{1,64}$/.test(name) || inputSchema.type !== 'object') {
    throw new Refusal(
      'INVALID_ARGUMENT',
      `${name}: a tool needs a name of 1 to 64 letters, digits, _ or -, and an inputSchema of type "object".`,
    );
  }
  return {
    name,
    description,
    inputSchema,
    audience: 'session',
    origin: 'extension',
    effect: tool.readOnly ? 'harmless' : 'unknown',
    offeredTo(team, { name: member, role }) {
      try {
        return tool.offeredTo?.({ team, name: member, role }) ?? true;
      } catch {
        // This is called for the members of every team, so an error in one extension must not stop their work.
        return false;
      }
    },
    async prepare(raw, call) {
      const { checkAgainst } = await import('../tools/json-schema.lazy');
      const { value: input, problem } = checkAgainst(inputSchema, raw);
      if (problem) throw new Refusal('INVALID_ARGUMENT', `${name}: ${problem}`);
      await clearToStart(call, { kind: 'command', subject: name, reason: undefined });
      try {
        const value = await tool.run(input, { team: call.team.id, member: call.caller, signal: call.signal });
        const output = typeof value === 'string' ? value : JSON.stringify(value ?? null);
        return () => output || 'Done.';
      } catch (error) {
        throw call.signal.aborted
          ? cancelled()
          : new Refusal('INVALID_ARGUMENT', `${name} failed: ${messageOf(error)}`);
      }
    },
  };
}

/** Registers all of the tools or, if one is refused, none of them. */
export function registerMemberTools(toolbox: Toolbox, tools: MemberTool[]): Disposable {
  const added: Disposable[] = [];
  const dispose = (): void => added.splice(0).forEach((one) => one.dispose());
  try {
    for (const tool of tools) added.push(toolbox.add(adapt(tool)));
  } catch (error) {
    dispose();
    throw error;
  }
  return { dispose };
}
