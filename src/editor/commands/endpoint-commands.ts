// Adding and removing model endpoints. All but the key is stored in the user's settings.
import * as vscode from 'vscode';
import * as z from 'zod';
import type { Muster } from '../../app';
import type { Connection, Endpoint } from '../../models/endpoints/endpoint';
import { listModels, type ListedModel } from '../../models/endpoints/listing';
import { callsTools } from '../../models/endpoints/tool-call-test';
import { ModelError } from '../../models/port';
import type { Commands } from '../../presentation/command-ids';
import { inWidget, visible } from '../../presentation/plain';
import { messageOf, Refusal } from '../../team/model/refusal';
import { signalOf } from '../adapters/cancellation';
import { secretName } from '../adapters/endpoint-keys';
import { offer } from '../views/notifications';
import { choose, confirm, Dismissed } from './dialogs';
import { askContext, askKey, askModels, askServer, title } from './endpoint-questions';

const configuration = (): vscode.WorkspaceConfiguration => vscode.workspace.getConfiguration('muster');

/** An entry that is `undefined` is removed. The others stay as the user wrote them. */
async function changeSetting(key: 'endpoints' | 'prices', entries: Record<string, unknown>): Promise<void> {
  const now = z.record(z.string(), z.unknown()).catch({}).parse(configuration().inspect(key)?.globalValue);
  await configuration().update(
    key,
    JSON.parse(JSON.stringify({ ...now, ...entries })),
    vscode.ConfigurationTarget.Global,
  );
}

const showing = <T>(doing: string, work: (signal: AbortSignal) => Promise<T>): Thenable<T> =>
  vscode.window.withProgress(
    { location: vscode.ProgressLocation.Notification, title: inWidget(doing), cancellable: true },
    (_progress, token) =>
      work(signalOf(token)).catch((error: unknown) => {
        throw token.isCancellationRequested ? new Dismissed() : error;
      }),
  );

const unusable = ({ url }: Connection, error: unknown): Refusal =>
  new Refusal('MODEL_UNAVAILABLE', `Nothing was added. ${url} answered: ${messageOf(error)}`);

/** Not every server has a list. */
const modelsAt = (connection: Connection): Thenable<ListedModel[]> =>
  showing(`Listing the models of ${connection.url}`, (signal) =>
    listModels(connection, signal).catch((error: unknown) => {
      if (error instanceof ModelError && error.message.startsWith('HTTP 404')) return [];
      throw unusable(connection, error);
    }),
  );

async function tryModel(connection: Connection, [id, model]: [string, Endpoint['models'][string]]): Promise<void> {
  const hasCalled = await showing(`Trying ${id} with one small request`, (signal) =>
    callsTools(connection, { ...model, id }, signal).catch((error: unknown) =>
      Promise.reject(unusable(connection, error)),
    ),
  );
  if (hasCalled) return;
  const detail = `${id} answered, but did not call the tool that it was asked to. Members do all their work through tools.`;
  await confirm('Add it anyway?', visible(detail), 'Add Anyway');
}

export function endpointCommands({ settings }: Muster, secrets: vscode.SecretStorage): Commands {
  return {
    async 'muster.addEndpoint'() {
      const known = settings().endpoints;
      const { name, api, url } = await askServer(known);
      const { key, keyVariable } = await askKey(url);
      const connection = { api, url, key };
      const had = known[name]?.models ?? {};
      const chosen = await askModels(await modelsAt(connection), Object.keys(had));
      const models: Endpoint['models'] = {};
      for (const { id, traits } of chosen) {
        const contextTokens = traits.contextTokens ?? had[id]?.contextTokens ?? (await askContext(id));
        models[id] = { ...traits, ...had[id], contextTokens };
      }
      for (const first of Object.entries(models).slice(0, 1)) await tryModel(connection, first);

      const secret = secretName(name, { url });
      await (key && !keyVariable ? secrets.store(secret, key) : secrets.delete(secret));
      await changeSetting('endpoints', { [name]: { api, url, keyVariable, models } });
      const priced = chosen.filter(({ price }) => price).map(({ id, price }) => [`${name}/${id}`, price] as const);
      if (priced.length > 0) await changeSetting('prices', Object.fromEntries(priced));

      const refs = chosen.map(({ id }) => `${name}/${id}`);
      const advice = settings().defaultModel ? '' : ' muster.defaultModel chooses the model of new teams.';
      offer('info', `Added ${refs.join(', ')}.${advice}`, {
        buttons: [{ title: 'Start Team', command: 'muster.startTeam' }],
        target: {},
      });
      return { models: refs };
    },

    async 'muster.removeEndpoint'() {
      const choices = Object.entries(settings().endpoints).map(([name, { url }]) => ({
        label: name,
        description: url,
        value: { name, url },
      }));
      const server = await choose('Remove Model Endpoint', choices, `There is none. "Muster: ${title}" adds one.`);
      await secrets.delete(secretName(server.name, server));
      await changeSetting('endpoints', { [server.name]: undefined });
    },
  };
}
