// Finds misspelt roles. A role that no file defines is only a label, with none of a role's limits, so one that is close
// to a file's name is probably a typo.
import { nearestName } from '../nearest-name';
import { TwofoldRefusal } from '../team/model/refusal';
import { nameKey } from '../team/model/names';
import { roleNamed, type Catalog } from './catalog';
import { kindOf, stemOf } from './places';
import type { Template } from './template';

export interface MisspeltRole {
  member: string;
  written: string;
  nearest: string;
  line: number;
}

/** A file that cannot be read counts too, since its limits were meant all the same. */
function roleNames({ roles, problems }: Catalog): string[] {
  const unreadable = problems.filter(({ format }) => kindOf(format) === 'role');
  return [...roles, ...unreadable].flatMap((role) => [role.name ?? [], stemOf(role)].flat());
}

export function misspeltRoles(catalog: Catalog, { members, roleLines, line }: Template): MisspeltRole[] {
  const names = roleNames(catalog);
  return members.flatMap(({ name: member, role: written }, index) => {
    if (written === undefined || roleNamed(catalog.roles, written)) return [];
    // People also write the file's name or its path.
    const nearest =
      nearestName(written, names) ?? (/\.md$/i.test(written) && nearestName(stemOf({ path: written }), names));
    if (!nearest || nearest.toLowerCase() === written.trim().toLowerCase()) return [];
    return [{ member, written, nearest, line: roleLines?.[index] ?? line }];
  });
}

export const misspeltRoleText = ({ member, written, nearest }: MisspeltRole): string =>
  `No role file defines the role "${written}", so ${member} would have none of a role's limits. Did you mean "${nearest}"?`;

/** Lists the misspelt roles of every template in the catalog, each with its file. */
export const misspeltRolesIn = (catalog: Catalog): { path: string; file: string; line: number; cause: string }[] =>
  catalog.templates.flatMap(({ path, file, ...template }) =>
    misspeltRoles(catalog, template).map((slip) => ({ path, file, line: slip.line, cause: misspeltRoleText(slip) })),
  );

/** Refuses a template with a misspelt role, unless the caller has given that member's role in `named`. */
export function checkRolesSettled(
  catalog: Catalog,
  template: Template,
  named: { name: string; role?: string }[],
): void {
  const open = misspeltRoles(catalog, template).filter(
    ({ member }) => !named.some(({ name, role }) => role !== undefined && nameKey(name) === nameKey(member)),
  );
  if (open.length === 0) return;
  throw new TwofoldRefusal('INVALID_ARGUMENT', {
    user: `The template ${template.name} was not started. ${open.map(misspeltRoleText).join(' ')} Fix the template and try again.`,
    model:
      `The template ${template.name} was not started. ${open.map(misspeltRoleText).join(' ')} ` +
      "Ask the user. Then they mend the template, or you give that member's name and role in members.",
  });
}
