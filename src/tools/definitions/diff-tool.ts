import * as z from 'zod';
import { unifiedDiff } from '../../git/commits';
import { openRepository } from '../../git/repository';
import { Refusal } from '../../team/model/refusal';
import { defineTool, type Tool } from '../tool';

const PAGE_CHARS = 40_000;
const LINE_CHARS = 2000;

function pageOf(lines: string[], offset: number): string {
  if (offset > lines.length) throw new Refusal('INVALID_ARGUMENT', `The diff has only ${lines.length} lines.`);
  let page = '';
  for (const [index, line] of lines.slice(offset - 1).entries()) {
    if (page.length > PAGE_CHARS)
      return `${page}[The diff has ${lines.length} lines. Go on with offset ${offset + index}.]`;
    page += line.length > LINE_CHARS ? `${line.slice(0, LINE_CHARS).toWellFormed()}[This line is cut.]\n` : `${line}\n`;
  }
  return page;
}

export const teamDiff: Tool = defineTool({
  name: 'team_diff',
  description: 'The diff of all that the team has merged, and the user has not applied yet.',
  audience: 'lead',
  effect: 'reads-team',
  input: { offset: z.int().min(1).optional().describe('The line of a long diff to go on from.') },
  async run({ offset = 1 }, { team, env }) {
    const { isolation, result } = team.state;
    if (isolation === 'shared')
      throw new Refusal(
        'NOT_FOUND',
        "This team works in the user's own folder, and merges nothing. Use git diff there.",
      );
    if (!result || result.files === 0) return () => 'Nothing is merged that the user does not have.';
    const { git } = await openRepository(env.workspace.root);
    const lines = (await unifiedDiff(git, { from: result.base, to: result.tip })).split('\n');
    return () => pageOf(lines, offset);
  },
});
