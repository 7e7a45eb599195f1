import { createAzure } from '@ai-sdk/azure';
import { deploymentIn } from '../route';
import { effortOf, NO_KEY, type Call, type Setup } from './provider';
import { responsesCall } from './responses';

/** The version for a deployment's address that names none. */
const API_VERSION = '2024-10-21';

/** A model's id is the name of its deployment. The address of a deployment has only Chat Completions. */
export function callOf(setup: Setup): Call {
  const { baseURL, key, fetch, model, thinking } = setup;
  const access = { apiKey: key ?? NO_KEY, fetch };
  if (!deploymentIn(baseURL))
    return responsesCall('azure', createAzure({ ...access, baseURL }).responses(model.id), setup);
  const azure = createAzure({
    ...access,
    baseURL: baseURL.replace(/\/deployments\/[^/]+$/, ''),
    useDeploymentBasedUrls: true,
    apiVersion: API_VERSION,
  });
  const forceReasoning = model.thinkingLevels?.length ? true : undefined;
  return {
    model: azure.chat(model.id),
    providerOptions: { openai: { reasoningEffort: effortOf(thinking), forceReasoning } },
  };
}
