// The box in which the user writes to the lead, or answers a member's question.
import type { VNode } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import * as z from 'zod';
import { outcome as outcomeSchema } from '../../src/view-messages/inbox';
import { useMessages, type Change } from '../channel';
import { Icon, IconButton, tint, Verbatim } from '../controls';
import { Button } from '../toolkit';
import { post, running } from './post';
import type { Scene } from './scene';

export const draft = z.object({
  content: z.string(),
  answers: z.object({ member: z.string(), message: z.string(), excerpt: z.string() }).optional(),
  /** The text stays in the box until the extension confirms that the message is stored. */
  sent: z.object({ id: z.string(), content: z.string() }).optional(),
});
export type Draft = z.infer<typeof draft>;

function LeadStatus({ scene: { team, members } }: { scene: Scene }): VNode | null {
  const { name, isInTurn, isAgent } = team.lead;
  const lead = members.find((member) => member.name === name);
  const target = { team: team.id, member: name };
  if (!lead || !(isInTurn || isAgent)) return null;
  return (
    <>
      <span class="tinted" style={tint(lead)}>
        <Icon name={lead.icon} />
      </span>
      <bdi class="clipped">{`${name}: ${lead.doing}`}</bdi>
      {isInTurn && (
        <button class="link" onClick={running('interruptMember', target)}>
          Interrupt
        </button>
      )}
      {isAgent && (
        <button class="link" onClick={running('openTerminal', target)}>
          Open Terminal
        </button>
      )}
    </>
  );
}

interface Props {
  scene: Scene;
  draft: Draft;
  /** The box takes the focus when this changes to more than 0. */
  summons: number;
  onChange: Change<Draft>;
}

export function LeadBox({ scene, draft: { content, answers, sent }, summons, onChange }: Props): VNode {
  const { team } = scene;
  const box = useRef<HTMLTextAreaElement>(null);
  const [isSending, setSending] = useState(false);
  const [problem, setProblem] = useState('');
  const canSend = content.trim() !== '' && !isSending;
  useLayoutEffect(() => {
    if (summons > 0) box.current?.focus();
  }, [summons]);

  useMessages(outcomeSchema, ({ id, isSent, text }) => {
    if (id !== sent?.id) return;
    onChange((latest) => ({
      sent: undefined,
      ...(isSent && { content: latest.content.replace(sent.content, ''), answers: undefined }),
    }));
    setSending(false);
    setProblem(isSent ? '' : text);
  });

  function send(): void {
    if (!canSend) return;
    const id = crypto.randomUUID();
    post({ type: 'say', id, team: team.id, content, answers });
    onChange({ sent: { id, content } });
    setSending(true);
    box.current?.focus();
  }

  if (team.readOnly !== undefined) {
    return (
      <div class="lead-box muted">
        <p>{team.readOnly}</p>
        {content && <Verbatim text={content} label="Your unsent message" />}
      </div>
    );
  }
  const toLead = team.next === 'goal' ? 'Give the team its next goal' : 'Write to the lead';
  const label = answers ? `Answer ${answers.member}` : toLead;
  return (
    <div class="lead-box">
      <div class="status muted">
        {answers ? (
          <>
            <Icon name="reply" />
            <bdi class="clipped">{answers.excerpt}</bdi>
            <IconButton icon="close" label="Cancel the reply" onClick={() => onChange({ answers: undefined })} />
          </>
        ) : (
          <>
            <LeadStatus scene={scene} />
            {team.ownStep && <Icon name="beaker" />}
            <span class="clipped">{team.ownStep}</span>
          </>
        )}
      </div>
      <div class="entry">
        <textarea
          ref={box}
          data-first-stop
          dir="auto"
          value={content}
          placeholder={label}
          aria-label={label}
          onInput={({ currentTarget }) => onChange({ content: currentTarget.value })}
          onKeyDown={(event) => {
            if (event.key === 'Escape') onChange({ answers: undefined });
            if (event.key !== 'Enter' || event.shiftKey || event.isComposing) return;
            event.preventDefault();
            send();
          }}
        />
        <Button disabled={!canSend} onClick={send}>
          Send
        </Button>
      </div>
      <div role="alert">
        {problem && (
          <p class="status bad">
            <Icon name="error" />
            {problem}
          </p>
        )}
      </div>
    </div>
  );
}
