// Short words for what these tests do to a window's teams.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { startRig } from '../../support/rig.mjs';

export const note = (content) => ({ recipient: 'user', content, delivery: 'quiet' });
export const notesIn = (team) => team.state.messages.map(({ content }) => content);

/** A window with one team, whose lead has sent `notes`, each in a batch of its own. */
export async function windowWith(notes, options) {
  const rig = await startRig(options);
  const { id } = (await rig.ok('team_create', { team_name: 'crew' })).team;
  for (const content of notes) await rig.ok('send_message', note(content));
  return { rig, id, folder: join(rig.storage, id) };
}

/** Resolves once `condition` holds of the window's list of teams. */
export const whenTeams = ({ teams }, condition) =>
  new Promise((resolve) => {
    const check = () => condition(teams) && resolve();
    teams.onChange(check);
    check();
  });

/** Changes the first place where `text` stands in a team's first segment. */
export function damage(folder, text) {
  const file = join(folder, '000001.jsonl');
  writeFileSync(file, readFileSync(file, 'utf8').replace(text, '?'.repeat(text.length)));
  return file;
}
