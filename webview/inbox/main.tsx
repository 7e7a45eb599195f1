import '@vscode/codicons/dist/codicon.css';
import { render, type VNode } from 'preact';
import { useEffect, useReducer } from 'preact/hooks';
import { Composer } from './composer';
import { listen, savedDraft, saveDraft } from './host';
import './inbox.css';
import { MessageList } from './message-list';
import { Queue } from './queue';
import { reduce } from './state';

function Inbox(): VNode | null {
  const [state, dispatch] = useReducer(reduce, { messages: [], prompts: [], draft: savedDraft() });
  useEffect(() => listen(dispatch), []);
  useEffect(() => saveDraft(state.draft), [state.draft]);

  const { team, messages, prompts } = state;
  if (team === undefined) return null;
  if (team === null) return <p class="hint">The mail of a team's members shows here.</p>;
  return (
    <>
      <Queue team={team.id} prompts={prompts} />
      <MessageList key={team.id} messages={messages} hasEarlier={team.hasEarlier} />
      {team.readOnly ? (
        prompts.length === 0 && <footer class="hint">{team.readOnly}</footer>
      ) : (
        <Composer team={team} state={state} dispatch={dispatch} />
      )}
    </>
  );
}

render(<Inbox />, document.body);
