// What the editor and the command both store about a folder: the user's saved answers, and where its teams are.
import { createHash } from 'node:crypto';
import { existsSync, realpathSync } from 'node:fs';
import { join, resolve } from 'node:path';
import * as z from 'zod';
import { defaultWorktreeFolder, stateFolder } from '../platform/folders';
import { SharedMemory } from './shared-memory';

const places = z.array(z.string()).catch([]);

export interface SharedStorage {
  /** Muster's state folder, which serves all of the user's folders. */
  home: string;
  /** The user's saved answers for this folder. */
  memory: SharedMemory;
  /** Where the teams that the command starts are. */
  teams: string;
  /** Where the command's worktrees are, unless `muster.worktreeFolder` is set. */
  worktrees: string;
  /** Lists every folder that now holds teams of this folder. Throws if that list cannot be read. */
  teamPlaces(): string[];
  /** The state folder, and the folders in which editors keep this folder's teams. */
  ownFolders(): string[];
  /** Records that teams of this folder are kept in `place`. */
  addTeamPlace(place: string): Promise<void>;
}

/** Writes nothing until something is stored. Every path that leads to the same folder gives the same storage. */
export function sharedStorage(folder: string, env: NodeJS.ProcessEnv): SharedStorage {
  const home = stateFolder(env);
  const realFolder = existsSync(folder) ? realpathSync.native(folder) : resolve(folder);
  const key = createHash('sha256').update(realFolder).digest('hex').slice(0, 32);
  const teams = join(home, 'folders', key, 'teams');
  // It extends the record in the editor's global storage, so the teams of a moved folder are found in the same way.
  const record = new SharedMemory(join(home, 'workspaces', `${key}.json`));

  function teamPlaces(): string[] {
    record.check();
    return [teams, ...places.parse(record.get('editors'))];
  }

  return {
    home,
    memory: new SharedMemory(join(home, 'folders', key, 'answers.json')),
    teams,
    worktrees: defaultWorktreeFolder(home, env),
    teamPlaces,
    ownFolders: () => [home, ...teamPlaces()],
    async addTeamPlace(place) {
      if (record.get('teams') === undefined) {
        await record.update('folder', realFolder);
        await record.update('teams', teams);
      }
      if (!teamPlaces().includes(place))
        await record.change('editors', (known) => [...new Set([...places.parse(known), place])]);
    },
  };
}
