// What Claude Code says it is doing, in the file that it keeps for each running process.
// No hook fires for the Esc key or for an answered dialog, so only this file tells of them.
import { watch, type FSWatcher } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod';
import { parseJson } from '../agent/parse-json';
import { readIfThere } from './folder-files';

/** `shell` means idle with a command running in the background. A background subagent counts as `busy`. */
const presence = z.object({ status: z.enum(['idle', 'shell', 'busy', 'waiting']), waitingFor: z.string().optional() });

export type Presence = z.infer<typeof presence>;

export class PresenceFile {
  private path?: string;
  private watcher?: FSWatcher;
  private last?: Presence;

  constructor(private readonly onChange: () => void) {}

  /** Transcripts are `projects/PROJECT/SESSION.jsonl` in Claude Code's folder, wherever the user has put that. */
  follow(pid: number, transcript: string): void {
    this.close();
    this.path = join(transcript, '../../../sessions', `${pid}.json`);
  }

  /** `undefined` while there is no file that can be read and watched. A half-written one counts as unchanged. */
  read(): Presence | undefined {
    const { path } = this;
    if (path === undefined) return undefined;
    try {
      this.watcher ??= watch(join(path, '..'), (_, name) => {
        if (name === null || path.endsWith(name)) this.onChange();
      }).on('error', () => this.close());
    } catch {
      return undefined;
    }
    return (this.last = parseJson(presence, readIfThere(path)) ?? this.last);
  }

  close(): void {
    this.watcher?.close();
    this.watcher = undefined;
  }
}
