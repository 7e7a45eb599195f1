import type { RefObject, VNode } from 'preact';
import { useState } from 'preact/hooks';
import { outcome as outcomeSchema, type InboxTeam, type Outcome } from '../../src/view-messages/inbox';
import { useMessages, type Change } from '../channel';
import { Icon, IconButton } from '../controls';
import { Button, Checkbox } from '../toolkit';
import './composer.css';
import { EVERYONE, spelling, type Draft } from './draft';
import { MessageBox } from './message-box';
import { post } from './post';

interface Props {
  team: InboxTeam;
  draft: Draft;
  box: RefObject<HTMLTextAreaElement | null>;
  onChange: Change<Draft>;
}

export function Composer({ team, draft, box, onChange }: Props): VNode {
  const { to, content, quiet, replyTo } = draft;
  /** The text that is on its way. It leaves the box only when the host has stored it. */
  const [sending, setSending] = useState<string>();
  const [outcome, setOutcome] = useState<Outcome>();
  const canSend = content.trim() !== '' && sending === undefined;
  // A reply may be for a subagent, which is not on the roster.
  const recipients = new Set([...team.members.map(({ name }) => name), to, EVERYONE]);

  useMessages(outcomeSchema, (heard) => {
    if (sending === undefined) return;
    if (heard.isSent) onChange((latest) => ({ content: latest.content.replace(sending, ''), replyTo: undefined }));
    setSending(undefined);
    setOutcome(heard);
  });

  function edit(change: Partial<Draft>): void {
    onChange(change);
    setOutcome(undefined);
  }

  function send(): void {
    if (!canSend) return;
    const letter = { to: to === EVERYONE ? undefined : to, content, replyTo: replyTo?.id };
    post({ type: 'send', team: team.id, ...letter, delivery: quiet ? 'quiet' : 'wakeup' });
    setSending(content);
  }

  return (
    <footer>
      {replyTo && (
        <div class="replying muted">
          <Icon name="reply" />
          <bdi class="clipped">{replyTo.excerpt}</bdi>
          <IconButton icon="close" label="Cancel the reply" onClick={() => edit({ replyTo: undefined })} />
        </div>
      )}
      <MessageBox
        box={box}
        members={team.members}
        content={content}
        label={`${replyTo ? 'Reply' : 'Write'} to ${spelling(to)}`}
        onChange={edit}
        onSend={send}
      />
      <div class="controls">
        <select
          aria-label="Recipient"
          value={to}
          onChange={({ currentTarget }) => edit({ to: currentTarget.value, replyTo: undefined })}
        >
          {[...recipients].map((name) => (
            <option key={name} value={name}>
              {name === EVERYONE ? 'Everyone' : name}
            </option>
          ))}
        </select>
        <Checkbox
          checked={quiet}
          title="Wait for the member's next turn instead of waking it"
          onChange={(checked) => edit({ quiet: checked })}
        >
          Quiet
        </Checkbox>
        <Button disabled={!canSend} onClick={send}>
          Send
        </Button>
      </div>
      <div role="status" class={outcome?.isSent === false ? 'outcome bad' : 'outcome muted'}>
        {outcome?.isSent === false && <Icon name="error" />}
        {outcome?.text}
      </div>
    </footer>
  );
}
