import type { RefObject, VNode } from 'preact';
import { useState } from 'preact/hooks';
import { outcome as outcomeSchema, type InboxTeam, type Outcome } from '../../src/view-messages/inbox';
import { useMessages, type Change } from '../channel';
import { Icon, IconButton } from '../controls';
import { Button, Checkbox } from '../toolkit';
import './composer.css';
import { addressed, EVERYONE, spelling, type Draft } from './draft';
import { MessageBox } from './message-box';
import { post } from './post';

interface Props {
  team: InboxTeam;
  draft: Draft;
  /** Set while a thread is open. It is the recipient and the message that the typed text replies to. */
  inThread: { to: string; id: string } | undefined;
  box: RefObject<HTMLTextAreaElement | null>;
  onChange: Change<Draft>;
}

export function Composer({ team, draft, inThread, box, onChange }: Props): VNode {
  const { content, quiet, replyTo, sent } = draft;
  const names = team.members.map(({ name }) => name);
  const letter = addressed(content, names);
  const isAddressed = letter.to.length > 0;
  const chosen = replyTo || !inThread ? draft.to : inThread.to;
  const to = isAddressed ? letter.to : [chosen];
  const shownTo = to.join(', ');
  const [isSending, setSending] = useState(false);
  const [outcome, setOutcome] = useState<Outcome>();
  const canSend = (letter.unknown !== undefined || letter.content.trim() !== '') && !isSending;
  // A reply may be for a subagent, which is not on the roster.
  const recipients = new Set([...names, shownTo, EVERYONE]);

  useMessages(outcomeSchema, (heard) => {
    if (heard.id !== sent?.id) return;
    const afterwards = (latest: Draft): Partial<Draft> => ({
      content: latest.content.replace(sent.content, ''),
      replyTo: undefined,
      quiet: false,
    });
    onChange((latest) => ({ sent: undefined, ...(heard.isSent && afterwards(latest)) }));
    setSending(false);
    setOutcome(heard);
  });

  function edit(change: Partial<Draft>): void {
    onChange(change);
    setOutcome(undefined);
  }

  function send(): void {
    if (!canSend) return;
    const id = crypto.randomUUID();
    if (letter.unknown !== undefined) {
      const text = `Not sent: nobody is called ${letter.unknown}. The members are ${names.join(', ')}.`;
      setOutcome({ type: 'outcome', id, isSent: false, text });
      return;
    }
    post({
      type: 'send',
      id,
      team: team.id,
      to: to.includes(EVERYONE) ? undefined : to,
      content: letter.content,
      replyTo: (replyTo ?? inThread)?.id,
      delivery: quiet ? 'quiet' : 'wakeup',
    });
    onChange({ sent: { id, content } });
    setSending(true);
    box.current?.focus();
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
        draft={draft}
        label={`${(replyTo ?? inThread) ? 'Reply' : 'Write'} to ${spelling(shownTo)}`}
        onChange={edit}
        onSend={send}
      />
      <div class="controls">
        <select
          aria-label="Recipient"
          value={shownTo}
          disabled={inThread !== undefined}
          onChange={({ currentTarget }) =>
            edit({ to: currentTarget.value, content: letter.content, replyTo: undefined })
          }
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
