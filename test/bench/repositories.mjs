// The repositories in which tasks and Apply are measured.
import { execFileSync } from 'node:child_process';
import { appendFileSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { git, initRepository } from '../support/repository.mjs';
import { textOf } from './crew.mjs';

const FILES_IN_FOLDER = 100;
const FILE_BYTES = 500;

export const pathOf = (number) => `src/part-${Math.floor(number / FILES_IN_FOLDER)}/file-${number}.txt`;

/** One commit of `files` different files. Its objects are packed, as those of a clone are. */
export function writeRepository({ root, files }) {
  mkdirSync(root, { recursive: true });
  git(root, 'init', '--initial-branch=main');
  const entries = Array.from(
    { length: files },
    (_, number) => `M 644 inline ${pathOf(number)}\ndata ${FILE_BYTES}\n${textOf(number, FILE_BYTES - 1)}\n`,
  );
  const input = `commit refs/heads/main\ncommitter Test <test@localhost> 0 +0000\ndata 0\n${entries.join('')}`;
  execFileSync('git', ['fast-import', '--quiet'], { cwd: root, input });
  git(root, 'reset', '--quiet', '--hard');
}

/** One commit of one text file, `large.txt`. */
export function writeLargeFileRepository({ root, megabytes }) {
  mkdirSync(root);
  const megabyte = `${textOf(0, 99)}\n`.repeat(10_000);
  for (let written = 0; written < megabytes; written++) appendFileSync(join(root, 'large.txt'), megabyte);
  initRepository(root);
}
