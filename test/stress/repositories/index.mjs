// A case is one team on a real repository, from its first task to its shutdown, beside a user who goes on working.
import { existsSync } from 'node:fs';
import { filesOf } from '../../support/repository.mjs';
import { Applying } from './applying.mjs';
import { mountDisk } from './disk.mjs';
import { interrupter } from './interruptions.mjs';
import { linesOfFiles } from './lines.mjs';
import { Member } from './member.mjs';
import { createProject, MEMBERS, shell } from './project.mjs';
import { User } from './user.mjs';
import { Window } from './window.mjs';
import { WorkRecord } from './work-record.mjs';

const STEPS = 9;
const TASKS = 3;

export async function run({ random, folders: given, programs, count, canMount }) {
  const disk = canMount ? mountDisk(given.root) : undefined;
  if (!disk) count({ 'cases with no full disk, because this system lets none be mounted': 1 });
  const folders = { ...createProject(given.root), storage: given.storage };
  const steps = [];
  const log = (text) => steps.push(text.replaceAll(given.root, '').replace(/\n+/g, ' ').slice(0, 300));
  const window = new Window({ program: programs.repositoryHost, folders, disk, count, log });
  const user = new User({ folders, random, log });
  const record = new WorkRecord({ folders, count });
  try {
    await window.open();
    const world = { window, user, record, random, count, drawInterruption: interrupter({ random, disk }) };
    await work(world);
    await shutDown(world);
  } catch (error) {
    throw Object.assign(error, { steps });
  } finally {
    await window.close();
    disk?.unmount();
  }
}

async function work(world) {
  const { window, user, record, random } = world;
  const members = MEMBERS.map((name) => new Member(name, world));
  const applying = new Applying(world);

  function choices() {
    const { tasks, result } = window.view;
    const busy = members.find(({ task }) => task);
    const ofMember = (member) =>
      member.task
        ? [
            [1, () => member.edit()],
            [3, () => member.useGit()],
            [5, () => member.complete()],
          ]
        : [[tasks.length < TASKS ? 6 : 0, () => member.startTask()]];
    return [
      ...members.flatMap(ofMember),
      [busy ? 1 : 0, () => busy.loseTask(members.find(({ task }) => !task))],
      [2, () => user.work()],
      [result?.files > 0 ? 6 : 0, () => applying.apply()],
      [result?.canUndo ? 4 : 0, () => applying.undo()],
    ];
  }

  for (const member of members) await member.startTask();
  for (let step = 0; step < STEPS; step++) {
    await random.weighted(choices())();
    user.checkFiles();
    record.checkTasks(window.view);
  }
}

async function shutDown({ window, user, record, drawInterruption }) {
  const worktrees = Object.values(window.view.folders);
  await window.order(
    { name: 'shutDown' },
    drawInterruption('shutDown', () => user.work()),
  );
  if (!window.view.isArchived) await window.order({ name: 'shutDown' });
  user.checkFiles();
  user.checkGit();
  shell(user.folders.root, 'git fsck --connectivity-only');

  const isReported = (folder) => window.view.mail.some(({ to, content }) => to === 'user' && content.includes(folder));
  const left = worktrees.filter((folder) => existsSync(folder) && isReported(folder));
  for (const { to, content } of window.view.mail) {
    const [, command] = /could not be saved as a branch.* `(git branch .*?)`/.exec(content) ?? [];
    if (to === 'user' && command) shell(user.folders.root, command);
  }
  record.checkKept(
    window.view,
    left.map((folder) => linesOfFiles(filesOf(folder))),
  );
}
