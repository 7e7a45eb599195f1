import type { ComponentChildren, VNode } from 'preact';
import { useState } from 'preact/hooks';
import { BY_URGENCY, stage as stageSchema, type Card } from '../../src/view-messages/board';
import { ArrowKeys } from './arrow-keys';
import { useDropTarget } from './assigning';
import { STAGES, TaskCard } from './card';
import './columns.css';
import { MemberButton } from './roster';
import type { Scene } from './scene';

const PAGE = 50;
const ANYONE = 'anyone';

interface ColumnProps {
  scene: Scene;
  stage?: Card['stage'];
  title: string;
  cards: Card[];
  /** The owner that a card gets when it is dropped here. */
  takesFor?: { owner: string | undefined };
  /** Shown instead of the title. */
  children?: ComponentChildren;
}

function Column({ scene, stage, title, cards, takesFor, children }: ColumnProps): VNode {
  const [limit, setLimit] = useState(PAGE);
  return (
    <section
      class={`column ${stage ?? ''}`}
      role="group"
      aria-label={title}
      {...useDropTarget(scene.team, takesFor?.owner, takesFor !== undefined)}
    >
      <h2>
        {children ?? <span class="clipped">{title}</span>}
        <span class="badge">{cards.length}</span>
      </h2>
      <ul>
        {cards.slice(0, limit).map((card) => (
          <li key={card.id}>
            <TaskCard scene={scene} card={card} />
          </li>
        ))}
        {cards.length > limit && (
          <li>
            <button class="link" data-stop={`more ${title}`} onClick={() => setLimit(limit * 2)}>
              Show more ({cards.length - limit})
            </button>
          </li>
        )}
      </ul>
    </section>
  );
}

const byStatus = (scene: Scene): VNode[] =>
  stageSchema.options.map((stage) => {
    const cards = scene.cards.filter((card) => card.stage === stage);
    return (
      <Column
        key={stage}
        scene={scene}
        stage={stage}
        title={STAGES[stage].title}
        cards={stage === 'completed' ? cards.reverse() : cards}
      />
    );
  });

function byOwner(scene: Scene): VNode[] {
  const cardsOf = (name: string | undefined): Card[] =>
    scene.cards
      .filter(({ owner }) => owner?.name === name)
      .sort((a, b) => BY_URGENCY.indexOf(a.stage) - BY_URGENCY.indexOf(b.stage));
  return [
    <Column key="" scene={scene} title="Unassigned" cards={cardsOf(undefined)} takesFor={{ owner: undefined }} />,
    <Column
      key={ANYONE}
      scene={scene}
      title="First Free Teammate"
      cards={cardsOf(ANYONE)}
      takesFor={{ owner: ANYONE }}
    />,
    ...scene.members.flatMap((member) => {
      const { name, takesTasks } = member;
      const cards = cardsOf(name);
      if (!takesTasks && cards.length === 0) return [];
      return (
        <Column key={name} scene={scene} title={name} cards={cards} takesFor={takesTasks ? { owner: name } : undefined}>
          <MemberButton team={scene.team} member={member} />
        </Column>
      );
    }),
  ];
}

export const Columns = ({ scene, byMember }: { scene: Scene; byMember: boolean }): VNode => (
  <>
    <ArrowKeys class={byMember ? 'columns by-member' : 'columns'}>
      {byMember ? byOwner(scene) : byStatus(scene)}
    </ArrowKeys>
    {scene.team.isWritable && <p class="hint muted">To assign a task, drag it to a member, or focus it and press A.</p>}
  </>
);
