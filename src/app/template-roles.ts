// The question before a team starts from a template with a misspelt role.
import type { Workspace } from '../workspace/workspace';
import { findTemplate, loadCatalog } from '../roles/catalog';
import { misspeltRoles, misspeltRoleText } from '../roles/misspelt-roles';

/** The roles that replace those of the template, for the named members. */
export type ChosenRoles = { name: string; role: string }[];

export interface RoleQuestion {
  question: string;
  /** A line for each member. */
  detail: string;
  /** The choice that continues with the roles that were probably meant. */
  nearest: { label: string; value: ChosenRoles };
  /** The choice that continues with the names as written, which are then only labels. */
  asWritten: { label: string; value: ChosenRoles };
}

/** Returns `undefined` if there is nothing to ask. */
export async function roleQuestionFor(workspace: Workspace, name: string): Promise<RoleQuestion | undefined> {
  const catalog = await loadCatalog(workspace);
  const template = await findTemplate(catalog, name);
  const slips = misspeltRoles(catalog, template);
  const [first, ...others] = new Set(slips.map(({ nearest }) => nearest));
  if (first === undefined) return undefined;
  return {
    question: `Start the template ${template.name} with a role that no role file defines?`,
    detail: slips.map(misspeltRoleText).join('\n'),
    nearest: {
      label: others.length > 0 ? 'Use the Nearest Roles' : `Use "${first}"`,
      value: slips.map(({ member, nearest }) => ({ name: member, role: nearest })),
    },
    asWritten: {
      label: 'Start Without the Role',
      value: slips.map(({ member, written }) => ({ name: member, role: written })),
    },
  };
}
