import { loadCatalog, shippedTemplates } from '../../roles/catalog';
import type { Template } from '../../roles/template';
import { compact } from '../../team/model/views';
import { defineTool, type Tool } from '../tool';

const templateView = ({ name, description, members }: Template): object =>
  compact({ name, description, members: members.map((member) => member.name) });

export const listRoles: Tool = defineTool({
  name: 'list_roles',
  description:
    "The user's role files and team templates, the templates that Muster ships, and files that cannot be read.",
  audience: 'lead',
  effect: 'reads-team',
  needsNoTeam: true,
  input: {},
  async run(_input, { env }) {
    const catalog = await loadCatalog(env.workspace);
    const shipped = await shippedTemplates(catalog);
    return () => ({
      roles: catalog.roles.map(({ file, name, description, tools, disallowedTools, models, thinking }) =>
        compact({ file, name, description, tools, disallowedTools, models, thinking }),
      ),
      templates: catalog.templates.map(templateView),
      shippedTemplates: shipped.map(templateView),
      problems: catalog.problems.map(({ file, cause }) => ({ file, cause })),
    });
  },
});
