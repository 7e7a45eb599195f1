import type { Disposable } from '../engine/emitter';
import { asRefusal } from '../engine/failures';
import type { Log } from '../engine/ports/environment';
import { cancelled } from '../engine/live-state';
import type { TeamForMembers } from '../engine/ports/team-for-members';
import { refusalFor } from '../engine/storage/access';
import type { ToolSpec } from '../models/port';
import { isLoneLead } from '../team/members/lone-lead';
import { repeatWarning } from '../team/members/loops';
import type { Change } from '../team/model/change';
import { hasAuthority, nameKey, USER } from '../team/model/names';
import { failure, Refusal, toModel, type Result } from '../team/model/refusal';
import { isGone, memberOf } from '../team/model/state';
import { WorkspaceError } from '../workspace/workspace';
import { borrow } from './definitions/borrowed-tools';
import { listTools, unwrapCall } from './listing';
import { objection } from './rights';
import { canonicalInput, canonicalName } from './synonyms';
import {
  FailedOutput,
  ImageOutput,
  onlyReadsTeam,
  type Call,
  type CallRequest,
  type Tool,
  type ToolPorts,
} from './tool';

/**
 * Every tool call goes through the toolbox, which decides who is offered which tools and turns a call into a result.
 */
export class Toolbox {
  private readonly tools = new Map<string, Tool>();

  constructor(
    tools: Tool[],
    readonly env: ToolPorts,
  ) {
    for (const tool of tools) this.add(tool);
  }

  add(tool: Tool): Disposable {
    if (this.tools.has(canonicalName(tool.name)))
      throw new Refusal('NAME_TAKEN', `There is already a tool named ${tool.name}.`);
    this.tools.set(tool.name, tool);
    return { dispose: () => void this.tools.delete(tool.name) };
  }

  /** What a member's model is shown. An agent outside Muster brings its own workspace tools. */
  offeredTo(team: TeamForMembers, caller: string, { inSession = true } = {}): ToolSpec[] {
    const { state } = team;
    const { permissions, listSynonyms } = team.settings();
    const tools = this.callableBy(team, caller, inSession).filter(
      ({ isListedIn }) => listSynonyms || (isListedIn?.(state) ?? true),
    );
    const reader = { isLead: hasAuthority(caller), inSession, isInSandboxMode: permissions === 'sandbox' };
    const member = state.members.get(nameKey(caller));
    const isLone = member !== undefined && isLoneLead(state, member);
    return listTools(tools, member, reader, { listAll: listSynonyms, isLone });
  }

  /** Never throws. For a call with `open`, the result is in the member's transcript too, unless its turn is over. */
  async call(written: string, given: unknown, request: CallRequest): Promise<Result> {
    const call = { ...request, env: this.env };
    const { team, caller, open } = call;
    try {
      const { name, input } = unwrapCall(written, given);
      const tool = this.find(name, call);
      const fields = tool.origin === 'editor' ? input : withoutTeamName(tool, canonicalInput(name, input), team);
      const decide = await tool.prepare(fields, { ...call, checkRights: () => this.checkRights(tool, call) });
      if (call.after) await call.after;
      const value = await team.commit(caller, (change) => {
        if (!isOpen(call) || (call.signal.aborted && !open?.started)) throw cancelled();
        checkWritable(tool, call);
        const decided = decide(change);
        record(change, call, decided);
        return decided;
      });
      return { ok: true, value };
    } catch (error) {
      const found = refusalOf(error, call, this.env.log);
      const refusal = caller === USER && !call.byProgram ? found : toModel(found);
      const { code, message } = refusal;
      if (call.after) await call.after;
      // Like a result, a refusal is returned only once the state that it was decided on is on disk.
      return team
        .commit(caller, (change) => record(change, call, new FailedOutput(`${code}: ${message}`)))
        .then(
          () => failure(refusal),
          (lost: unknown) => failure(code === 'STORAGE' ? refusal : refusalOf(lost, call, this.env.log)),
        );
    }
  }

  get(name: string): Tool | undefined {
    return this.tools.get(canonicalName(name));
  }

  /** All that a member may call, listed or not. */
  callableBy(team: TeamForMembers, caller: string, inSession = true): Tool[] {
    const all = [...this.tools.values(), ...this.borrowed()];
    return all.filter((tool) => !objection(tool, team.state, this.env.settings(), caller, inSession));
  }

  private borrowed(): Tool[] {
    const { env } = this;
    return env.editorTools.list().flatMap((spec) => (this.get(spec.name) ? [] : [borrow(spec, env)]));
  }

  private find(name: string, call: Call): Tool {
    const { team, caller, open } = call;
    const tool = this.get(name) ?? this.borrowed().find((borrowed) => borrowed.name === name);
    if (!tool || (tool.audience === 'session' && !open)) {
      const names = this.callableBy(team, caller, open !== undefined).map((own) => own.name);
      throw new Refusal(
        'UNKNOWN_TOOL',
        `There is no tool named ${JSON.stringify(name)}. Yours are: ${names.join(', ')}.`,
      );
    }
    checkWritable(tool, call);
    this.checkRights(tool, call);
    return tool;
  }

  private checkRights(tool: Tool, { team, caller, open }: Call): void {
    const why = objection(tool, team.state, this.env.settings(), caller, open !== undefined);
    if (why) throw new Refusal('NOT_ALLOWED', `${tool.name} ${why}`);
  }
}

const isOpen = ({ team, caller, open }: Call): boolean =>
  !open || memberOf(team.state, caller).openCalls.includes(open);

/** Puts a call's value in the transcript, if the member's own session made the call and still waits for it. */
function record(change: Change, call: Call, value: unknown): void {
  const { caller, open } = call;
  if (!open || !isOpen(call)) return;
  const failed = value instanceof FailedOutput;
  const hasImages = value instanceof ImageOutput;
  const text = failed || hasImages ? value.text : typeof value === 'string' ? value : JSON.stringify(value ?? null);
  const output = text + repeatWarning(memberOf(change.state, caller), open, failed);
  change.emit({
    type: 'call-finished',
    member: caller,
    call: open.id,
    output,
    failed,
    ...(hasImages && { images: value.images }),
  });
}

function checkWritable(tool: Tool, { team, caller }: Call): void {
  const { whyReadOnly, state } = team;
  if (whyReadOnly && !onlyReadsTeam(tool)) throw refusalFor(whyReadOnly);
  if (!onlyReadsTeam(tool) && caller !== USER && isGone(memberOf(state, caller)) && !hasAuthority(caller)) {
    throw new Refusal('NOT_ALLOWED', `${caller} has stopped, and can only read. Spawning its name brings it back.`);
  }
}

/** Any tool accepts a `team_name` that names the caller's team. */
function withoutTeamName(
  tool: Tool,
  input: Record<string, unknown>,
  { state }: TeamForMembers,
): Record<string, unknown> {
  if (tool.name === 'team_create' || input.team_name === undefined) return input;
  const { team_name: written, ...rest } = input;
  const isOwn = typeof written === 'string' && [state.id, state.name].some((own) => nameKey(own) === nameKey(written));
  if (isOwn) return rest;
  throw new Refusal(
    'NO_TEAM',
    `Your team is ${JSON.stringify(state.name)}, not ${JSON.stringify(written)}. Leave team_name out.`,
  );
}

function refusalOf(error: unknown, { signal }: Call, log: Log): Refusal {
  if (error instanceof Refusal) return error;
  if (error instanceof WorkspaceError) return new Refusal(error.code, error.message);
  if (signal.aborted) return cancelled();
  return asRefusal(error, log, 'INVALID_ARGUMENT', (cause) => `The call failed: ${cause}`);
}
