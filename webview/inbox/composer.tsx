import type { VNode } from 'preact';
import type { InboxTeam } from '../../src/view-messages/inbox';
import { Button, Checkbox, TextArea } from '../toolkit';
import { post } from './host';
import type { Action, State } from './state';

export function Composer({
  team,
  state,
  dispatch,
}: {
  team: InboxTeam;
  state: State;
  dispatch: (action: Action) => void;
}): VNode {
  const { draft, sending, outcome } = state;
  const to = team.members.includes(draft.to) ? draft.to : 'lead';
  const canSend = draft.content.trim() !== '' && sending === undefined;

  function send(): void {
    if (!canSend) return;
    post({ type: 'send', team: team.id, to, content: draft.content, delivery: draft.quiet ? 'quiet' : 'wakeup' });
    dispatch({ type: 'sending' });
  }

  return (
    <footer>
      <TextArea
        value={draft.content}
        placeholder={`Write to ${to}`}
        onInput={(content) => dispatch({ type: 'edit', draft: { content } })}
        onKeyDown={(event) => {
          if (event.key !== 'Enter' || event.shiftKey || event.isComposing) return;
          event.preventDefault();
          send();
        }}
      />
      <div class="controls">
        <select
          aria-label="Recipient"
          value={to}
          onChange={({ currentTarget }) => dispatch({ type: 'edit', draft: { to: currentTarget.value } })}
        >
          {team.members.map((name) => (
            <option key={name}>{name}</option>
          ))}
        </select>
        <Checkbox
          checked={draft.quiet}
          title="Wait for the member's next turn instead of waking it"
          onChange={(quiet) => dispatch({ type: 'edit', draft: { quiet } })}
        >
          Quiet
        </Checkbox>
        <Button disabled={!canSend} onClick={send}>
          Send
        </Button>
      </div>
      <div role="status" class={outcome?.failed ? 'outcome failed' : 'outcome'}>
        {outcome?.text}
      </div>
    </footer>
  );
}
