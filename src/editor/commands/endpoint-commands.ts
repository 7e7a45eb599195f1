// Removing a model endpoint. The start form adds one.
import type * as vscode from 'vscode';
import type { Muster } from '../../app';
import { usesOfEndpoint } from '../../app/user-actions/endpoint-uses';
import type { Commands } from '../../presentation/command-ids';
import { endpointUsesText } from '../../presentation/endpoint-texts';
import { visible } from '../../presentation/plain';
import { secretName } from '../adapters/endpoint-keys';
import { choose, confirm } from './dialogs';
import { changeSetting } from './endpoint-settings';

export const endpointCommands = (muster: Muster, secrets: vscode.SecretStorage): Commands => ({
  async 'muster.removeEndpoint'() {
    const choices = Object.entries(muster.settings().endpoints).map(([name, { url }]) => ({
      label: name,
      description: url,
      value: { name, url },
    }));
    const none = 'There is no model endpoint to remove. To add one, run "Muster: Add Model Endpoint".';
    const server = await choose('Remove Model Endpoint', choices, none);
    const uses = endpointUsesText(await usesOfEndpoint(muster, server.name));
    if (uses) await confirm(`Remove ${server.name} and its key?`, visible(uses), 'Remove');
    await secrets.delete(secretName(server.name, server));
    await changeSetting('endpoints', { [server.name]: undefined });
  },
});
