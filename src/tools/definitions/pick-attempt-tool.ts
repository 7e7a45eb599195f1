import * as z from 'zod';
import { pickAttempt, PICK_TOOL } from '../../team/attempts/choice';
import { isVerdictToolOf } from '../../team/members/judges';
import { checkTextSizes } from '../../team/model/limits';
import { words } from '../../team/model/text';
import { defineTool } from '../tool';

export const pickAttemptTool = defineTool({
  name: PICK_TOOL,
  description: 'Gives your verdict, and ends the comparison.',
  audience: 'session',
  effect: 'changes-team',
  offeredTo: isVerdictToolOf(PICK_TOOL),
  input: {
    assessments: z
      .array(
        z.object({
          change: words.describe('Its letter.'),
          text: words.describe('One or two sentences that stand alone: name no letter, since the user sees none.'),
        }),
      )
      .describe('One for each change: what it gets right and wrong, with evidence.'),
    best: words.describe('The letter of the change to merge.'),
  },
  run(input) {
    checkTextSizes({ verdict: JSON.stringify(input) });
    return (change) => {
      pickAttempt(change, input);
      return 'Your verdict is stored.';
    };
  },
});
