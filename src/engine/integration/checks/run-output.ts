// What one run of the check prints, and what it leaves in its worktree.
import { lstat, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Git } from '../../../git/git';
import { excluding } from '../../../git/untracked';
import type { TestResults } from '../../../test-results';
import { ignoreMissing } from '../../../workspace/workspace';

/** The size limit for the output, and for each report. */
const MAX_SIZE = 32_000_000;
/** The times of files come from a clock that ticks more coarsely than `Date.now`. */
const CLOCK_TICK_MS = 20;

export class RunOutput {
  readonly startedAt = Date.now();
  private text: string | undefined = '';

  add(text: string): void {
    if (this.text !== undefined) this.text = this.text.length < MAX_SIZE ? this.text + text : undefined;
  }

  /** Output that was too long to keep counts as unreadable, since any part of it may name a failure. */
  async results(junitReports: string[]): Promise<TestResults | undefined> {
    if (this.text === undefined) return undefined;
    const { readTestResults } = await import('./checking.lazy');
    return readTestResults(this.text, junitReports);
  }
}

/** The JUnit reports that were written since `startedAt`, ignored or not, and the tracked files that have changed. */
export async function leftByRun(
  git: Git,
  copied: string[],
  startedAt: number,
): Promise<{ reports: string[]; rewritten: string[] }> {
  const [untracked, rewritten] = await Promise.all([
    git.list(['ls-files', '-z', '--others', ...excluding(copied)]),
    git.list(['ls-files', '-z', '--modified']),
  ]);
  const reports: string[] = [];
  for (const name of [...untracked, ...rewritten].filter((one) => one.endsWith('.xml'))) {
    const path = join(git.folder, name);
    const file = await lstat(path).catch(ignoreMissing);
    if (!file?.isFile() || file.size > MAX_SIZE || file.mtimeMs < startedAt - CLOCK_TICK_MS) continue;
    const text = await readFile(path, 'utf8');
    if (text.includes('<testsuite')) reports.push(text);
  }
  return { reports, rewritten };
}
