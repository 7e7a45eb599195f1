import type { VNode } from 'preact';
import type { Card, Stage } from '../../src/view-messages/board';
import { Icon, Name, tint } from '../controls';
import { canAssign, dragSource } from './assigning';
import './card.css';
import { post } from './post';
import type { Scene } from './scene';

export const STAGES: Record<Stage, { title: string; icon: string }> = {
  blocked: { title: 'Blocked', icon: 'lock' },
  ready: { title: 'Ready', icon: 'circle-large-outline' },
  in_progress: { title: 'In Progress', icon: 'play-circle' },
  verifying: { title: 'Verifying', icon: 'beaker' },
  completed: { title: 'Completed', icon: 'pass' },
};

export function StageIcon({ card: { stage, tone, owner } }: { card: Card }): VNode {
  const icon = tone === 'bad' ? 'error' : tone ? 'pass-filled' : STAGES[stage].icon;
  return (
    <span class={`stage ${tone ?? stage}`} style={tint(owner)}>
      <Icon name={icon} />
    </span>
  );
}

export function TaskCard({ scene, card, isCritical }: { scene: Scene; card: Card; isCritical?: boolean }): VNode {
  const { id, subject, stage, owner, note, tone } = card;
  const isAssignable = canAssign(scene.team, card);
  return (
    <button
      class={`card ${tone ?? ''} ${isCritical ? 'critical' : ''}`}
      data-stop={id}
      title={[subject, note].filter(Boolean).join('\n')}
      aria-current={id === scene.openTask}
      aria-keyshortcuts={isAssignable ? 'A' : undefined}
      onClick={() => scene.onOpen(id)}
      onKeyDown={(event) => {
        if (!isAssignable || event.key.toLowerCase() !== 'a' || event.ctrlKey || event.metaKey || event.altKey) return;
        event.preventDefault();
        post({ type: 'run', command: 'reassignTask', team: scene.team.id, task: id });
      }}
      {...(isAssignable && dragSource(card))}
    >
      <StageIcon card={card} />
      <bdi class="subject">{subject}</bdi>
      <span class="facts muted">
        <span class="id">{id}</span>
        {owner && <Name person={owner} />}
      </span>
      {note && <span class="note muted clipped">{note}</span>}
      <span class="unseen">
        {STAGES[stage].title}
        {isCritical && ', on the critical path'}
      </span>
    </button>
  );
}
