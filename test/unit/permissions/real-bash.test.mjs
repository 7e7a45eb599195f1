import { execFileSync, spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';
import { isAllowed, isPrefix, suggestPrefixes } from '../../../src/permissions/allow-list';
import { commandsIn } from '../../../src/permissions/command-line';
import { filesOf } from '../../support/repository.mjs';

const RUNS = Number(process.env.MUSTER_PROPERTY_RUNS ?? 1000);
const PREFIXES = ['npm test', 'tool', 'git status', 'head'];

const SYNTAX = [
  ...' \t\n\r;&|<>()\'"`\\$#!*?[]{}~=:,%^-2é',
  ...['&&', '||', '|&', ';;', '\\\n', "''", '""', "$'", '\\"', ' #', ' ~', ' a=~', ' *', ' {a,b}', ' $HOME', '${a}'],
  ...['$(other)', '`other`', '<(other)', ' other', '; other', '\nother', '& other', "#'\nother\n'", 'A=b ', 'time '],
  ...[' >out', ' 2>out', ' >>out', ' <file', ' <<a', '2>&1', ' >&2'],
];

const word = fc.constantFrom(
  ...['a', '2', '-x', 'other', 'HEAD~1', 'a^', 'a..b', '--format=%h', 'a=b:c', '2>&1', '>/dev/null', '&> /dev/null'],
  ...["''", "'a b'", '"a b"', `"it's"`, "'; other'", '"| other"', "'$(other)'", '"a\\|b"', "'\\'", "'é\n'", `a'b'"c"`],
);
const command = fc.oneof(
  {
    weight: 4,
    arbitrary: fc
      .tuple(fc.constantFrom('npm test', 'tool', `"npm" t'est'`), fc.array(word, { maxLength: 3 }))
      .map(([start, words]) => [start, ...words].join(' ')),
  },
  { weight: 1, arbitrary: fc.constantFrom('git status -s', 'head -2', 'npm other') },
);
const valid = fc
  .array(fc.tuple(command, fc.constantFrom(' && ', '&&', ' || ', ';', ' | ', '|', '\n', ' &&\n')), {
    minLength: 1,
    maxLength: 3,
  })
  .map((parts) => parts.flat().slice(0, -1).join(''));
const mutation = fc.record({
  at: fc.nat(999),
  cut: fc.nat(1),
  afterWord: fc.boolean(),
  text: fc.constantFrom(...SYNTAX),
});

function mutate(line, { at, cut, afterWord, text }) {
  const anywhere = at % (line.length + 1);
  const index = afterWord ? `${line} `.indexOf(' ', anywhere) : anywhere;
  return line.slice(0, index) + text + line.slice(index + cut);
}

const lines = fc.noBias(
  fc.tuple(valid, fc.array(mutation, { maxLength: 3 })).map(([line, all]) => all.reduce(mutate, line)),
);

/** Real bash, which finds only stand-ins that log their words. It logs a program that it does not find as well. */
function standIns() {
  const root = mkdtempSync(join(tmpdir(), 'muster-bash-'));
  onTestFinished(() => rmSync(root, { recursive: true }));
  const [bin, logs, cwd] = ['bin', 'logs', 'work'].map((name) => join(root, name));
  for (const folder of [bin, logs, cwd]) mkdirSync(folder);
  const log = (name) => `printf '%s\\0' ${name} "$@" >> '${logs}'/$$`;
  for (const name of ['npm', 'tool', 'git', 'head', 'other'])
    writeFileSync(join(bin, name), `#!/bin/sh\n${log(name)}\n`, { mode: 0o755 });
  writeFileSync(join(cwd, 'file'), 'for globs to match');
  const bash = execFileSync('bash', ['-c', 'printf %s "$BASH"'], { encoding: 'utf8' });
  const env = { PATH: bin, HOME: cwd, 'BASH_FUNC_command_not_found_handle%%': `() { ${log('missing')}; }` };

  return (line) => {
    const before = filesOf(cwd);
    const { status, stderr } = spawnSync(bash, ['-c', line], { cwd, env, stdio: ['ignore', 'pipe', 'pipe'] });
    const ran = readdirSync(logs).map((name) => {
      const words = readFileSync(join(logs, name), 'utf8').split('\0').slice(0, -1);
      rmSync(join(logs, name));
      return words;
    });
    return { status, errors: String(stderr), ran, wrote: JSON.stringify(filesOf(cwd)) !== JSON.stringify(before) };
  };
}

test('the stand-ins show a hidden program and a written file', () => {
  expect(standIns()('tool $(other a) >out').ran.sort()).toEqual([['other', 'a'], ['tool']]);
  expect(standIns()('tool >out').wrote).toBe(true);
});

test(
  'a line that passes runs only allowed programs, with the words that were judged, and writes nothing',
  () => {
    const run = standIns();
    let passed = 0;
    const property = fc.property(lines, (line) => {
      if (!isAllowed(line, PREFIXES)) return;
      passed++;
      const { ran, ...rest } = run(line);
      expect(rest).toEqual({ status: 0, errors: '', wrote: false });
      for (const words of ran) expect(words.join('\0')).toMatch(/^(npm\0test|tool|git\0status|head)(\0|$)/);
      // Every stand-in succeeds, so only `||` skips a command.
      if (line.includes('||')) expect(commandsIn(line)).toEqual(expect.arrayContaining(ran));
      else
        expect(ran.map((words) => JSON.stringify(words)).sort()).toEqual(
          commandsIn(line)
            .map((words) => JSON.stringify(words))
            .sort(),
        );
    });
    fc.assert(property, { seed: 7, numRuns: RUNS });
    expect(passed / RUNS).toBeGreaterThan(0.2);
    expect(passed / RUNS).toBeLessThan(0.8);
  },
  RUNS * 30,
);

test('the suggestions for any certain line are prefixes that allow it', () => {
  const property = fc.property(lines, (line) => {
    const suggested = suggestPrefixes(line, []);
    return suggested ? suggested.every(isPrefix) && isAllowed(line, suggested) : !commandsIn(line);
  });
  fc.assert(property, { seed: 7, numRuns: RUNS });
});
