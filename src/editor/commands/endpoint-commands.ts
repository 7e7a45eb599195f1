// Adding and removing model endpoints. All but the key is stored in the user's settings.
import * as vscode from 'vscode';
import type { Muster } from '../../app';
import { usesOfEndpoint } from '../../app/user-actions/endpoint-uses';
import { endpointModel, type Connection, type EndpointModel } from '../../models/endpoints/endpoint';
import { listModels, type ListedModel } from '../../models/endpoints/listing';
import { loadedContext } from '../../models/endpoints/ollama';
import { callsTools } from '../../models/endpoints/trial';
import { ModelError } from '../../models/port';
import { knownModel } from '../../models/prices';
import type { Commands } from '../../presentation/command-ids';
import {
  endpointFailureText,
  endpointUsesText,
  smallContextText,
  SMALLEST_CONTEXT,
} from '../../presentation/endpoint-texts';
import { inWidget, visible } from '../../presentation/plain';
import { Refusal } from '../../team/model/refusal';
import { signalOf } from '../adapters/cancellation';
import { secretName } from '../adapters/endpoint-keys';
import { offer } from '../views/notifications';
import { choose, confirm, Dismissed } from './dialogs';
import { askContext, askKey, askModels, askServer, title, type Server } from './endpoint-questions';
import { changeSetting, writtenEndpoints, writtenEntries } from './endpoint-settings';
import { RefusalWithRemedy } from './register';

const showing = <T>(doing: string, work: (signal: AbortSignal) => Promise<T>): Thenable<T> =>
  vscode.window.withProgress(
    { location: vscode.ProgressLocation.Notification, title: inWidget(doing), cancellable: true },
    (_progress, token) =>
      work(signalOf(token)).catch((error: unknown) => {
        throw token.isCancellationRequested ? new Dismissed() : error;
      }),
  );

/** A notification with no button shows only its first line. */
function unusable({ url }: Connection, error: unknown): unknown {
  if (!(error instanceof ModelError)) return error;
  return new RefusalWithRemedy(new Refusal('MODEL_UNAVAILABLE', endpointFailureText(url, error)), {
    buttons: [{ title: 'Try Again', command: 'muster.addEndpoint' }],
    target: {},
  });
}

/** Not every server has a list. */
const modelsAt = (connection: Connection): Thenable<ListedModel[]> =>
  showing(`Listing the models of ${connection.url}`, (signal) =>
    listModels(connection, signal).catch((error: unknown) => {
      if (error instanceof ModelError && (error.status === 404 || error.status === 405)) return [];
      throw unusable(connection, error);
    }),
  );

async function tryModel(connection: Connection, model: EndpointModel & { id: string }): Promise<void> {
  const hasCalled = await showing(`Trying ${model.id} with a tool call and its result`, (signal) =>
    callsTools(connection, model, signal).catch((error: unknown) => {
      throw unusable(connection, error);
    }),
  );
  if (hasCalled) return;
  const detail = `${model.id} answered, but did not call the tool that it was asked to. Members do all their work through tools.`;
  await confirm('Add it anyway?', visible(detail), 'Add Anyway');
}

/** What is `written` in the settings wins over what the server lists. A field that is not valid counts for nothing. */
function traitsOf({ traits }: ListedModel, written: Record<string, unknown> = {}): Partial<EndpointModel> {
  const partial = endpointModel.partial();
  const valid = Object.entries(written).filter(([field, value]) => partial.safeParse({ [field]: value }).success);
  return { ...traits, ...partial.parse(Object.fromEntries(valid)) };
}

/** From the server, or else from the price list, or else from the user. */
async function contextOf(server: Server, { id, traits }: ListedModel): Promise<number> {
  const tokens =
    traits.contextTokens ?? (await loadedContext(server, id)) ?? (await knownModel(id, server.url))?.contextTokens;
  if (tokens === undefined) return askContext(server, id);
  if (tokens < SMALLEST_CONTEXT) await confirm('Add it anyway?', visible(smallContextText(id, tokens)), 'Add Anyway');
  return tokens;
}

async function addEndpoint({ settings }: Muster, secrets: vscode.SecretStorage): Promise<{ models: string[] }> {
  const server = await askServer(writtenEndpoints());
  const { name, api, url } = server;
  const written = writtenEndpoints()[name];
  const secret = secretName(name, server);
  const variable = written?.keyVariable;
  const { key, keyVariable } = await askKey(url, {
    key: variable ? process.env[variable]?.trim() : await secrets.get(secret),
    keyVariable: variable,
  });
  const connection = { api, url, key };
  const chosen = await askModels(server, await modelsAt(connection), Object.keys(written?.models ?? {}));
  const tried = chosen.find(({ id }) => !written?.models[id]) ?? chosen[0];
  if (!tried) throw new Dismissed();
  const traits = traitsOf(tried, written?.models[tried.id]);
  await tryModel(connection, { ...traits, contextTokens: traits.contextTokens ?? SMALLEST_CONTEXT, id: tried.id });
  const models: Record<string, unknown> = {};
  for (const model of chosen) {
    const own = written?.models[model.id];
    const contextTokens = traitsOf({ ...model, traits: {} }, own).contextTokens ?? (await contextOf(server, model));
    models[model.id] = { ...model.traits, ...own, contextTokens };
  }

  await (key && !keyVariable ? secrets.store(secret, key) : secrets.delete(secret));
  await changeSetting('endpoints', { [name]: { ...written, api, url, keyVariable, models } });
  const ownPrices = writtenEntries('prices');
  const priced = chosen
    .map(({ id, price }) => [`${name}/${id}`, price] as const)
    .filter(([ref, price]) => price && !Object.hasOwn(ownPrices, ref));
  if (priced.length > 0) await changeSetting('prices', Object.fromEntries(priced));

  const refs = chosen.map(({ id }) => `${name}/${id}`);
  const model = `${name}/${tried.id}`;
  const choice = refs.length > 1 ? ` Start Team uses ${model}.` : '';
  const advice = settings().defaultModel ? '' : ' muster.defaultModel chooses the model of new teams.';
  offer('info', `Added ${refs.join(', ')}.${choice}${advice}`, {
    buttons: [{ title: 'Start Team', command: 'muster.startTeam' }],
    target: { model },
  });
  return { models: refs };
}

async function removeEndpoint(muster: Muster, secrets: vscode.SecretStorage): Promise<void> {
  const choices = Object.entries(muster.settings().endpoints).map(([name, { url }]) => ({
    label: name,
    description: url,
    value: { name, url },
  }));
  const server = await choose('Remove Model Endpoint', choices, `There is none. "Muster: ${title}" adds one.`);
  const uses = endpointUsesText(await usesOfEndpoint(muster, server.name));
  if (uses) await confirm(`Remove ${server.name} and its key?`, visible(uses), 'Remove');
  await secrets.delete(secretName(server.name, server));
  await changeSetting('endpoints', { [server.name]: undefined });
}

export const endpointCommands = (muster: Muster, secrets: vscode.SecretStorage): Commands => ({
  'muster.addEndpoint': () => addEndpoint(muster, secrets),
  'muster.removeEndpoint': () => removeEndpoint(muster, secrets),
});
