// The `@team` chat participant. Anything that is not a slash command goes to the lead exactly as it was typed.
import * as vscode from 'vscode';
import type { Muster } from '../../app';
import { giveGoal } from '../../app/user-actions/teams';
import { costNotice } from '../../presentation/notices';
import { sentenceInMarkdown } from '../../presentation/plain';
import { questionsHere, remedyFor } from '../../presentation/questions';
import { Refusal } from '../../team/model/refusal';
import { rememberModel } from '../adapters/fallback-model';
import { refOf } from '../adapters/language-models';
import { folderNames } from '../window-teams';
import { readAttachments } from './attachments';
import { follow, showQuestion } from './follow';
import { slashCommands, splitAttempts } from './slash-commands';

async function answer(
  muster: Muster,
  followed: string[],
  request: vscode.ChatRequest,
  stream: vscode.ChatResponseStream,
  token: vscode.CancellationToken,
): Promise<void> {
  const { command = '', prompt } = request;
  const model = refOf(request.model);

  const slashCommand = slashCommands[command];
  if (slashCommand) {
    stream.markdown(await slashCommand(muster, prompt));
    if (request.references.some(({ range }) => range))
      stream.markdown(sentenceInMarkdown('The attachments were left out, because they can only be sent with a goal.'));
    if (command === 'status') for (const waiting of questionsHere(await muster.shown())) showQuestion(stream, waiting);
    if (command === 'resume') await follow(followed, await muster.team(), stream, token);
    return;
  }
  const { attachments, images, skipped } = await readAttachments(request.references);
  const goal = command === 'attempts' ? splitAttempts(muster, prompt) : { text: prompt };
  const { selected } = await muster.open();
  const team = await giveGoal(muster, { ...goal, attachments, images, model, newTeam: command === 'new' });
  if (selected?.state.archived)
    stream.markdown(sentenceInMarkdown(`${selected.state.name} is archived, so this goal starts a new team.`));
  for (const sentence of [costNotice(team, folderNames()), ...skipped]) stream.markdown(sentenceInMarkdown(sentence));
  await follow(followed, team, stream, token);
}

export function registerParticipant(
  muster: Muster,
  followed: string[],
  globalState: vscode.Memento,
): vscode.ChatParticipant {
  const participant = vscode.chat.createChatParticipant('muster.team', async (request, _context, stream, token) => {
    try {
      await rememberModel(globalState, refOf(request.model));
      await answer(muster, followed, request, stream, token);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      showQuestion(stream, { sentence: error.message, ...remedyFor(muster.teams?.current) });
    }
  });
  participant.iconPath = new vscode.ThemeIcon('organization');
  return participant;
}
