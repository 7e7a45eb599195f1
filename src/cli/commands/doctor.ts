// `muster doctor`: Check Setup for the terminal.
import { existsSync } from 'node:fs';
import { keyFromVariable } from '../../app/surroundings';
import { checkSetup } from '../../app/user-actions/doctor';
import { oneLine } from '../../presentation/plain';
import { settingsText } from '../../presentation/questions/pauses';
import { commandsText } from '../../presentation/results';
import { sandboxText } from '../../presentation/setup-report';
import { PRICES_SOURCE } from '../../presentation/spending';
import { MODEL_HOST } from '../../team/model/names';
import { paragraphs } from '../../team/model/text';
import { EXIT, type ExitCode } from '../exit-codes';
import { useGoalOptions } from '../goal-options';
import { columns, quoted } from '../output';
import { PROVIDERS } from '../providers';
import type { Session } from '../session';
import { inCommandTerms } from '../terms';

const section = (title: string, rows: string[][]): string | false =>
  rows.length > 0 && `${title}\n${quoted(columns(rows.map((row) => row.map((cell) => oneLine(cell, 500)))))}`;

const keyText = (variable: string | undefined, isReady: boolean): string =>
  isReady ? 'ready' : `needs a key in ${variable ?? ''}`;

/** Fails if nothing could lead a team. */
export async function doctor(session: Session): Promise<ExitCode> {
  const { muster, settings, output } = session;
  await useGoalOptions(session);
  const { endpoints, projectCommands, unanswered } = muster.settings();
  const { sandbox, unknownFallbacks, roles, problems, ...found } = await checkSetup(muster);
  const named = found.models.map(({ ref, provider, maxInputTokens, price }) => {
    const endpoint = endpoints[provider];
    const ready = !endpoint?.keyVariable || Boolean(keyFromVariable(endpoint));
    return { name: ref, keyVariable: endpoint?.keyVariable, ready, contextTokens: maxInputTokens, price };
  });
  const usual = PROVIDERS.filter(({ name }) => !endpoints[name]).map(({ name, keyVariable }) => ({
    name: `${name}/<id>`,
    keyVariable,
    ready: Boolean(process.env[keyVariable]?.trim()),
    price: undefined,
  }));
  const models = [...named, ...usual];
  const agents = found.hosts
    .filter(({ name }) => name !== MODEL_HOST)
    .map((host) => (host.ready ? host : { ...host, problem: inCommandTerms(host.problem) }));
  const isReady = [...models, ...agents].some(({ ready }) => ready);
  const files = [settings.user.path, settings.repository.path].map((path) => ({ path, exists: existsSync(path) }));
  const commands = projectCommands && commandsText(projectCommands);

  const text = paragraphs(
    section(
      'Settings',
      files.map(({ path, exists }) => [path, exists ? '' : 'does not exist']),
    ),
    unanswered.length > 0 &&
      `The repository's settings that wait for your agreement\n${quoted(settingsText(unanswered))}`,
    `Setup and check\n${quoted(commands || "None is set. If the project's files suggest commands, Muster offers them when you start a goal.")}`,
    `Sandbox\n${quoted([sandboxText(sandbox), !sandbox.available && sandbox.remedy].filter(Boolean).join('\n'))}`,
    section(
      'Models, for --model',
      models.map(({ name, keyVariable, ready, price = '' }) => [name, keyText(keyVariable, ready), price]),
    ),
    unknownFallbacks,
    PRICES_SOURCE,
    section(
      'Agent CLIs, for --lead',
      agents.map((host) => [
        host.name,
        host.ready ? ['ready', host.warning ?? host.version].filter(Boolean).join(', ') : host.problem,
      ]),
    ),
    section(
      'Roles',
      roles.map(({ name, file, model = '', notApplied }) => [name, file, model, notApplied.join('; ')]),
    ),
    section(
      'Problems in role files and templates',
      problems.map(({ file, line, cause }) => [`${file}, line ${line}`, cause]),
    ),
    isReady
      ? 'You need only one model or agent that is ready. Muster cannot tell whether a key or a login is accepted until a team uses it.'
      : 'Nothing can lead a team yet. Set a key, add an endpoint to muster.endpoints, or install an agent CLI.',
  );
  output.print({
    json: {
      type: 'doctor',
      ready: isReady,
      settings: files,
      sandbox,
      models,
      unknownFallbacks,
      agents,
      roles,
      problems,
    },
    text,
  });
  return isReady ? EXIT.passed : EXIT.failed;
}
