import * as z from 'zod';
import { isVerdictToolOf } from '../../team/members/judges';
import { checkTextSizes } from '../../team/model/limits';
import { words } from '../../team/model/text';
import { endReview, reviewBy, VERDICT_TOOL } from '../../team/review/rounds';
import { actingMember, defineTool } from '../tool';

const path = words.describe('As in the diff.');
const line = z.int().min(1).describe('In the changed file.');

export const submitReview = defineTool({
  name: VERDICT_TOOL,
  description: 'Gives your verdict, and ends the review.',
  audience: 'session',
  effect: 'changes-team',
  offeredTo: isVerdictToolOf(VERDICT_TOOL),
  input: {
    requirements: z
      .array(
        z.object({
          text: words.describe('In a few words.'),
          met: z.boolean(),
          evidence: words.describe('One line: where it is done, what you ran, or what is missing.'),
          path: words.optional().describe('If it is not met: the changed file in which it belongs.'),
          line: z.int().min(1).optional(),
        }),
      )
      .min(1)
      .describe('Each thing that was asked for. One that is not met blocks by itself, so make no finding of it.'),
    findings: z.array(z.object({ path, line, text: words, blocking: z.boolean() })).default([]),
  },
  async run(input, call) {
    checkTextSizes({ review: JSON.stringify(input) });
    const reviewer = actingMember(call);
    const { state, integration } = call.team;
    const unmet = input.requirements.filter(({ met }) => !met);
    const findings = await integration.placeFindings(reviewBy(state, reviewer).commit, [
      ...unmet.map(({ text, evidence, path, line }) => ({
        text: `Not met: ${text.replace(/\.$/, '')}. ${evidence}`,
        isBlocking: true,
        path,
        line,
      })),
      ...input.findings.map(({ blocking, ...finding }) => ({ ...finding, isBlocking: blocking })),
    ]);
    const requirements = input.requirements.map(({ text, met, evidence }) => ({ text, isMet: met, evidence }));
    return (change) => {
      endReview(change, reviewer, { requirements, findings });
      return 'Your verdict is stored.';
    };
  },
});
