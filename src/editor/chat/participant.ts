// `@team`. Whatever is not a slash command goes to the lead as it was typed, and its model does the understanding.
import * as vscode from 'vscode';
import { submitGoal } from '../../engine/goals';
import { Refusal } from '../../team/model/refusal';
import type { Desk } from '../desk';
import { rememberModel } from '../adapters/fallback-model';
import { refOf } from '../adapters/language-models';
import { costNotice } from '../steering';
import { sentenceInMarkdown } from '../../presentation/plain';
import { promptsOf, remedyFor } from '../../presentation/questions';
import { readAttachments } from './attachments';
import { follow, showPrompt } from './follow';
import { slashCommands } from './slash-commands';

async function answer(
  desk: Desk,
  request: vscode.ChatRequest,
  stream: vscode.ChatResponseStream,
  token: vscode.CancellationToken,
): Promise<void> {
  const { command = '', prompt } = request;
  const model = refOf(request.model);
  await rememberModel(desk.context.globalState, model);

  const slashCommand = slashCommands[command];
  if (slashCommand) {
    stream.markdown(await slashCommand(desk, prompt));
    if (request.references.some(({ range }) => range))
      stream.markdown(sentenceInMarkdown('Attachments go only with a goal, so this took just the words.'));
    if (command === 'status') for (const waiting of promptsOf(await desk.shown())) showPrompt(stream, waiting);
    if (command === 'resume') await follow(desk, await desk.team(), stream, token);
    return;
  }
  const { attachments, skipped } = await readAttachments(request.references);
  const team = await submitGoal(await desk.open(), { text: prompt, attachments, model, newTeam: command === 'new' });
  for (const sentence of [costNotice(team), ...skipped]) stream.markdown(sentenceInMarkdown(sentence));
  stream.button({ title: 'Show Team', command: 'muster.showTeam' });
  await follow(desk, team, stream, token);
}

export function registerParticipant(desk: Desk): vscode.ChatParticipant {
  const participant = vscode.chat.createChatParticipant('muster.team', async (request, _context, stream, token) => {
    try {
      await answer(desk, request, stream, token);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      showPrompt(stream, { sentence: error.message, ...remedyFor(desk.teams?.current) });
    }
  });
  participant.iconPath = new vscode.ThemeIcon('organization');
  return participant;
}
