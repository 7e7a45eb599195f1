// What the start form offers.
import type { Settings } from '../../engine/ports/settings';
import { billingNote } from '../../models/copilot';
import type { ModelInfo } from '../../models/port';
import type { Template } from '../../roles/template';
import { MAX_ATTEMPTS } from '../../team/attempts/state';
import type { ProjectCommands } from '../../team/merging/events';
import type { Offer } from '../../view-messages/start';
import { visible } from '../plain';
import { settingsText } from '../questions/pauses';
import { IN_A_SANDBOX } from '../questions/project-commands';

type Leader = { model: string; host?: undefined } | { host: string; model?: undefined };

export const leaderId = ({ host, model }: Leader): string => (host === undefined ? `model:${model}` : `agent:${host}`);

export function parseLeaderId(id: string): Leader {
  const name = id.slice(id.indexOf(':') + 1);
  return id.startsWith('agent:') ? { host: name } : { model: name };
}

interface Facts {
  settings: Settings & { isPermissionsSet: boolean; setCommands: (keyof ProjectCommands)[] };
  models: ModelInfo[];
  agents: { host: string; title: string }[];
  usualLeader: string | undefined;
  templates: Template[];
  hasWorktrees: boolean;
  commands: ProjectCommands;
  whyNoSandbox: string | undefined;
}

const WITHOUT_SANDBOX: Record<Settings['permissions'], string> = {
  ask: 'You approve each edit and command. The setup and the check run with your rights.',
  edit: "You approve members' commands. The setup and the check run with your rights.",
  sandbox: "You approve members' commands. The setup and the check run with your rights.",
  auto: 'All commands run with your rights, without asking.',
};

function leadersOf({ models, agents }: Facts): Offer['leaders'] {
  return [
    ...models.map(({ ref, name, provider }) => ({
      id: leaderId({ model: ref }),
      label: visible(name),
      group: visible(provider),
      note: `Each request may be billed.${billingNote(ref)}`,
      isAgent: false,
    })),
    ...agents.map(({ host, title }) => ({
      id: leaderId({ host }),
      label: visible(title),
      group: 'Agents',
      note: 'Each request may be billed. If the agent reports no usage for a turn, that turn counts as one request.',
      isAgent: true,
    })),
  ];
}

function fixedOf({ settings, hasWorktrees, whyNoSandbox }: Facts): Offer['fixed'] {
  const { isPermissionsSet, permissions, setCommands } = settings;
  const needsWorktrees = 'Needs git worktrees.';
  return {
    ...(!hasWorktrees && { attempts: needsWorktrees, setup: needsWorktrees, copyFiles: needsWorktrees }),
    ...Object.fromEntries(setCommands.map((key) => [key, `Set by muster.${key}.`])),
    ...(whyNoSandbox !== undefined && { inSandbox: whyNoSandbox }),
    ...(isPermissionsSet && permissions !== 'sandbox' && { inSandbox: `muster.permissions is "${permissions}".` }),
    ...(isPermissionsSet && permissions === 'sandbox' && { inSandbox: whyNoSandbox ?? 'Set by muster.permissions.' }),
  };
}

export function offerOf(facts: Facts): Offer {
  const { settings, commands, templates, whyNoSandbox } = facts;
  const { budget, permissions, offersSandbox, outsideSandbox = [], unanswered } = settings;
  const leaders = leadersOf(facts);
  const letOut = outsideSandbox.map((step) => ` You have let the ${step} run outside it.`).join('');
  return {
    usual: {
      leader: facts.usualLeader ?? leaders[0]?.id ?? '',
      agentModel: '',
      thinking: '',
      template: '',
      attempts: 1,
      otherLeaders: [],
      requests: String(budget.requests ?? ''),
      tokens: String(budget.tokens ?? ''),
      cost: String(budget.cost ?? ''),
      inSandbox: whyNoSandbox === undefined && (permissions === 'sandbox' || offersSandbox === true),
      ...commands,
      copyFiles: commands.copyFiles.join(', '),
    },
    leaders,
    templates: templates.map(({ name, description, members }) => ({
      name,
      description: visible(description ?? members.map((member) => member.name).join(', ')),
    })),
    maxAttempts: MAX_ATTEMPTS,
    fixed: fixedOf(facts),
    effects: { inside: IN_A_SANDBOX + letOut, outside: WITHOUT_SANDBOX[permissions] },
    repositorySettings: visible(settingsText(unanswered)),
  };
}
