// The roles and templates that a workspace can use. They are read anew each time, so a change counts at once.
import { readFile, stat } from 'node:fs/promises';
import { nearestName } from '../nearest-name';
import { messageOf, Refusal, TwofoldRefusal } from '../team/model/refusal';
import type { Workspace } from '../workspace/workspace';
import { filesAt, kindOf, placesOf, stemOf, type Place } from './places';
import { readRoleFile, type RoleFile } from './role-file';
import { readPiTeams, readTemplate, type Template } from './template';
import buildFeature from './templates/build-feature.yaml?raw';
import debug from './templates/debug.yaml?raw';
import review from './templates/review.yaml?raw';
import { Unreadable } from './unreadable';

const MAX_FILE_BYTES = 1024 * 1024;

export type Role = RoleFile & Place;
/** A file that cannot be used. `name` is the name that its role or template would have, if the file shows it. */
export type Problem = Place & { cause: string; line: number; name?: string };

export interface Catalog {
  roles: Role[];
  templates: (Template & Place)[];
  problems: Problem[];
}

const isSame = (a: string, b: string): boolean => a.trim().toLowerCase() === b.trim().toLowerCase();

async function textAt({ editor }: Workspace, { path }: Place): Promise<string> {
  if ((await stat(path)).size > MAX_FILE_BYTES) throw new Unreadable('the file is over 1 MiB');
  return editor.decode(await readFile(path), path);
}

const nameIn = (text: string): string | undefined =>
  /^[ \t]*"?name"?[ \t]*:[ \t]*["']?([^"'#,\r\n]+)/im.exec(text)?.[1];

export const roleNamed = (roles: Role[], name: string): Role | undefined =>
  roles.find((role) => isSame(role.name, name)) ?? roles.find((role) => isSame(stemOf(role), name));

const firstOfEachName = <T extends { name: string }>(all: T[]): T[] =>
  all.filter((one) => all.find(({ name }) => isSame(name, one.name)) === one);

export async function loadCatalog(workspace: Workspace): Promise<Catalog> {
  const { roles, templates, problems }: Catalog = { roles: [], templates: [], problems: [] };
  for (const place of (await Promise.all(placesOf(workspace).map((one) => filesAt(one)))).flat()) {
    let text = '';
    try {
      const yaml = await import('./yaml.lazy');
      text = await textAt(workspace, place);
      if (place.format === 'pi-teams') templates.push(...readPiTeams(yaml, text).map((one) => ({ ...one, ...place })));
      else if (place.format === 'template') templates.push({ ...readTemplate(yaml, text, stemOf(place)), ...place });
      else roles.push({ ...readRoleFile(yaml, text, stemOf(place)), ...place });
    } catch (error) {
      const line = error instanceof Unreadable ? error.line : 1;
      problems.push({ ...place, cause: messageOf(error), line, name: nameIn(text) });
    }
  }
  // In pi's file every name must be a role file. The template is refused otherwise, because the member would have none
  // of its role's limits.
  const whole = templates.filter((template) => {
    const lost = template.format === 'pi-teams' && template.members.find(({ role = '' }) => !roleNamed(roles, role));
    if (!lost) return true;
    const { role = '' } = lost;
    const nearest = nearestName(
      role,
      roles.map(({ name }) => name),
    );
    const hint = nearest === undefined ? '' : ` (the nearest is ${nearest})`;
    problems.push({ ...template, cause: `${template.name} needs the role ${role}, which no file gives${hint}` });
    return false;
  });
  return { roles: firstOfEachName(roles), templates: firstOfEachName(whole), problems };
}

/** Those of Muster's own templates whose names the catalog does not use. */
export async function shippedTemplates({ templates }: Catalog): Promise<Template[]> {
  const yaml = await import('./yaml.lazy');
  return [buildFeature, review, debug]
    .map((text) => readTemplate(yaml, text, ''))
    .filter(({ name }) => !templates.some((own) => isSame(own.name, name)));
}

function checkReadable({ problems }: Catalog, name: string, kind: 'role' | 'template'): void {
  const problem = problems
    .filter(({ format }) => kindOf(format) === kind)
    .find((one) => [stemOf(one), one.name].some((own) => own && isSame(own, name)));
  if (!problem) return;
  const { file, line, cause } = problem;
  throw new TwofoldRefusal('INVALID_ARGUMENT', {
    user: `${file} cannot be read at line ${line}: ${cause}. Fix the file and try again.`,
    model: `${file} cannot be read at line ${line}: ${cause}. The user must mend it.`,
  });
}

/** Returns `undefined` if no role file has that name, which is then only a label. */
export function findRole(catalog: Catalog, name: string): Role | undefined {
  const role = roleNamed(catalog.roles, name);
  if (!role) checkReadable(catalog, name, 'role');
  return role;
}

export async function findTemplate(catalog: Catalog, name: string): Promise<Template> {
  const own = catalog.templates.find((template) => isSame(template.name, name));
  if (own) return own;
  checkReadable(catalog, name, 'template');
  const shipped = await shippedTemplates(catalog);
  const found = shipped.find((template) => isSame(template.name, name));
  if (found) return found;
  const names = [...catalog.templates, ...shipped].map((template) => template.name).join(', ');
  throw new Refusal('NOT_FOUND', `There is no template named ${JSON.stringify(name)}. The templates are: ${names}.`);
}
