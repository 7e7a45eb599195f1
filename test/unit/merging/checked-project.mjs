// A small project whose tests node:test runs, and the user's answers to what the queue asks.
import { answerProblem } from '../../../src/team/merging/trial';
import { commands, openWorkshop, read, write } from './workshop.mjs';

export const CHECK = 'node suite.mjs';

/** Each test passes while `condition` holds, which can ask whether a file is `there`. */
export const suite = (tests) =>
  [
    "import assert from 'node:assert';",
    "import { existsSync as there } from 'node:fs';",
    "import { test } from 'node:test';",
    ...Object.entries(tests).map(([name, condition]) => `test('${name}', () => assert(${condition}));`),
    '',
  ].join('\n');

export const rewrite = (path, content) => [read(path), write(path, content)];

export const openProject = (fields, options = {}) =>
  openWorkshop({ ...options, settings: { projectCommands: commands(fields), ...options.settings } });

export const answer = (shop, choice) => shop.team.commit('user', (change) => answerProblem(change, choice));

/** The problem that the trial or the queue comes to put to the user. */
export async function problemOf(shop) {
  await shop.until(({ trial }) => trial.problem);
  return shop.needs().find(({ kind }) => kind === 'check-problem').problem;
}

export const tried = (shop) => shop.until(({ trial }) => !trial.isDue);
