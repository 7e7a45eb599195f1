import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { root } from '../../scripts/project.mjs';
import { PALETTE, usableCommands } from '../../src/presentation/palette';
import { withChange, write } from './merging/workshop.mjs';

const read = (path) => readFileSync(join(root, path), 'utf8');
const { commands, menus } = JSON.parse(read('package.json')).contributes;
const { commandPalette, ...otherMenus } = menus;
const hidden = commands.filter(({ command }) =>
  commandPalette.some((one) => one.command === command && one.when === 'false'),
);

test('the palette has at most 25 commands, and every other is on a row or in a menu', () => {
  expect(commands.length - hidden.length).toBe(Object.keys(PALETTE).length);
  expect(commands.length - hidden.length).toBeLessThanOrEqual(25);
  const inMenus = Object.values(otherMenus).flatMap((items) => items.map(({ command }) => command));
  expect(hidden.filter(({ command }) => !inMenus.includes(command))).toEqual([]);
});

test('no message and no page of the manual sends the user to the palette for a command that is not there', () => {
  const files = ['src', 'docs', 'media']
    .flatMap((folder) => readdirSync(join(root, folder), { recursive: true }).map((name) => join(folder, name)))
    .filter((path) => /\.(ts|md)$/.test(path));
  const named = (path, text = read(path).replace(/\s+/g, ' ')) =>
    hidden.filter(({ title }) => new RegExp(`Muster: ${title}["*]`).test(text)).map(({ title }) => `${path}: ${title}`);
  expect([...files, 'README.md'].flatMap((path) => named(path))).toEqual([]);
});

test('a command is in the palette only while it can act', async () => {
  const usable = (team) =>
    usableCommands({ all: team ? [team] : [], shown: team, writable: team, canUseSandbox: false })
      .replaceAll('muster.', '')
      .replace('showInbox sendMessage ', '');
  expect(usable(undefined)).toBe('');

  const shop = await withChange([write('b', 'b')]);
  expect(usable(shop.team)).toBe('pauseTeam shutdownTeam reviewChanges applyChanges createBranch');
  await shop.review.apply();
  await shop.pause();
  await shop.add({});
  expect(usable(shop.team)).toBe('resumeTeam continueInBackground shutdownTeam reviewChanges undoApply createBranch');
});
