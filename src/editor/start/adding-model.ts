// Adds a model: lists a server's models, tries the chosen one and stores it. Everything except the key is stored in the
// settings.
import type * as vscode from 'vscode';
import { countIn } from '../../app/start-offer';
import { diagnose } from '../../engine/failures';
import type { Log } from '../../engine/ports/environment';
import { ExpectedError } from '../../expected-error';
import { endpointModel, type EndpointModel } from '../../models/endpoints/endpoint';
import { listModels, type ListedModel } from '../../models/endpoints/listing';
import { loadedContext } from '../../models/endpoints/ollama';
import { callsTools } from '../../models/endpoints/trial';
import { ModelError } from '../../models/port';
import { knownModel } from '../../models/prices';
import { endpointFailureText, smallContextText, SMALLEST_CONTEXT } from '../../presentation/endpoint-texts';
import { visible } from '../../presentation/plain';
import type { EndpointAnswers, StartParts } from '../../view-messages/start';
import { secretName } from '../adapters/endpoint-keys';
import { changeSetting, writtenEndpoints, writtenEntries } from '../commands/endpoint-settings';
import { keyIn, serverIn, type Key, type Server } from './endpoint-answers';

type Shown = StartParts['adding'];

export interface Step {
  answers: EndpointAnswers;
  key: string;
  /** The user has seen the last warning, and wants the model anyway. */
  insists?: boolean;
}

/** A server that has answered. Its key is kept only here until a model is added. */
interface Reached extends Server, Key {
  listed: ListedModel[];
  /** The models that have passed their trial, or that the user wants in spite of it. */
  tried: Set<string>;
}

/** A warning that the user may overrule. */
class Doubt extends ExpectedError {
  static override readonly className = 'Doubt';
}

/** Values in the settings (`written`) take precedence over what the server lists. Invalid fields are ignored. */
function traitsOf({ traits }: ListedModel, written: Record<string, unknown> = {}): Partial<EndpointModel> {
  const partial = endpointModel.partial();
  const valid = Object.entries(written).filter(([field, value]) => partial.safeParse({ [field]: value }).success);
  return { ...traits, ...partial.parse(Object.fromEntries(valid)) };
}

/**
 * Picks the model to preselect. Servers list chat models among others, and a model with thinking levels is certainly a
 * chat model.
 */
function likeliest({ name, listed }: Reached): string {
  const had = writtenEndpoints()[name]?.models ?? {};
  const fresh = listed.filter(({ id }) => !Object.hasOwn(had, id));
  return (fresh.find(({ traits }) => traits.thinkingLevels) ?? fresh[0] ?? listed[0])?.id ?? '';
}

export class AddingModel {
  shown: Shown = { doing: '', problem: '' };
  private reached?: Reached;
  private stopper = new AbortController();
  /** Overrules the last warning. */
  private overrule?: () => void;
  private smallContext?: string;

  constructor(
    private readonly secrets: vscode.SecretStorage,
    private readonly log: Log,
    /** `answers` is passed when the extension has filled in one of them itself. */
    private readonly onChange: (answers?: EndpointAnswers) => void,
  ) {}

  /** Forgets the server and its key. */
  stop(): void {
    this.stopper.abort();
    this.stopper = new AbortController();
    this.reached = this.overrule = this.smallContext = undefined;
    this.shown = { doing: '', problem: '' };
    this.onChange();
  }

  /** Goes as far as it can without the user. Gives the model's name once it is added. */
  async advance({ answers, key, insists }: Step): Promise<string | undefined> {
    const { signal } = this.stopper;
    if (this.shown.doing) return undefined;
    if (insists) this.overrule?.();
    try {
      if (this.reached) return await this.add(this.reached, answers, signal);
      this.show({ doing: 'Asking the server for its models' });
      const reached = await this.reach(serverIn(answers, writtenEndpoints()), key, signal);
      signal.throwIfAborted();
      this.reached = reached;
      const { listed } = reached;
      const filled = { ...answers, model: likeliest(reached) || answers.model };
      this.show({ models: listed.map(({ id, traits }) => ({ id, label: visible(traits.name ?? id) })) }, filled);
      return listed.length === 1 ? await this.add(reached, filled, signal) : undefined;
    } catch (error) {
      if (signal.aborted) return undefined;
      const problem =
        error instanceof ModelError
          ? endpointFailureText(serverIn(answers, writtenEndpoints()).url, error)
          : diagnose(error, this.log).cause;
      this.show({ problem: visible(problem), isWarning: error instanceof Doubt });
      return undefined;
    }
  }

  private show(change: Partial<Shown>, answers?: EndpointAnswers): void {
    this.shown = { ...this.shown, doing: '', problem: '', isWarning: false, ...change };
    this.onChange(answers);
  }

  private async reach(server: Server, typedKey: string, signal: AbortSignal): Promise<Reached> {
    const keyVariable = writtenEndpoints()[server.name]?.keyVariable;
    const stored = keyVariable
      ? process.env[keyVariable]?.trim()
      : await this.secrets.get(secretName(server.name, server));
    const key = keyIn(typedKey, { key: stored, keyVariable });
    const listed = await listModels({ ...server, key: key.key }, signal).catch((error: unknown) => {
      // Not every server has a list.
      if (error instanceof ModelError && (error.status === 404 || error.status === 405)) return [];
      throw error;
    });
    return { ...server, ...key, listed, tried: new Set() };
  }

  private async add(reached: Reached, answers: EndpointAnswers, signal: AbortSignal): Promise<string> {
    const id = answers.model.trim();
    if (!id) throw new ExpectedError(`Give ${reached.api === 'azure' ? 'the name of a deployment' : "a model's id"}.`);
    const model = reached.listed.find((one) => one.id === id) ?? { id, traits: {} };
    const traits = traitsOf(model, writtenEndpoints()[reached.name]?.models[id]);
    this.show({ doing: `Trying ${visible(id)} with a tool call` });
    await this.try(reached, { contextTokens: SMALLEST_CONTEXT, ...traits, id }, signal);
    const contextTokens = traits.contextTokens ?? (await this.contextOf(reached, id, answers.context));
    if (contextTokens < SMALLEST_CONTEXT && this.smallContext !== id) {
      this.overrule = () => (this.smallContext = id);
      throw new Doubt(smallContextText(id, contextTokens));
    }
    signal.throwIfAborted();
    await this.store(reached, model, contextTokens);
    this.stop();
    return `${reached.name}/${id}`;
  }

  private async try(reached: Reached, model: EndpointModel & { id: string }, signal: AbortSignal): Promise<void> {
    const { api, url, key, tried } = reached;
    const { id } = model;
    if (tried.has(id) || (await callsTools({ api, url, key }, model, signal))) return void tried.add(id);
    this.overrule = () => tried.add(id);
    throw new Doubt(
      `${id} answered, but did not call the tool that it was asked to. Members do all their work through tools.`,
    );
  }

  /** Gets the context size from the server, or else from the price list, or else from the user. */
  private async contextOf(server: Server, id: string, typed: string): Promise<number> {
    const known = (await loadedContext(server, id)) ?? (await knownModel(id, server.url))?.contextTokens;
    const tokens = known ?? countIn(typed);
    if (tokens !== undefined && tokens >= 1000) return tokens;
    this.shown = { ...this.shown, asksForContext: true };
    const warning = server.name === 'ollama' ? ' Ollama silently drops whatever does not fit.' : '';
    throw new ExpectedError(
      `How many tokens of context does ${id} have on this server? Give a number such as 32768 or 128k.${warning}`,
    );
  }

  private async store(reached: Reached, { id, traits, price }: ListedModel, contextTokens: number): Promise<void> {
    const { name, api, url, key, keyVariable } = reached;
    const written = writtenEndpoints()[name];
    const models = { ...written?.models, [id]: { ...traits, ...written?.models[id], contextTokens } };
    const secret = secretName(name, reached);
    await (key && !keyVariable ? this.secrets.store(secret, key) : this.secrets.delete(secret));
    await changeSetting('endpoints', { [name]: { ...written, api, url, keyVariable, models } });
    const ref = `${name}/${id}`;
    if (price && !Object.hasOwn(writtenEntries('prices'), ref)) await changeSetting('prices', { [ref]: price });
  }
}
