// Assigns a task by dragging its card to a member.
import { useState } from 'preact/hooks';
import type { Card } from '../../src/view-messages/board';
import type { PageTeam } from '../../src/view-messages/team-page';
import { post } from './post';

/** The card as it was when the drag began, so that the drop is refused if the task has changed since. */
let dragged: Card | undefined;

export const canAssign = ({ isWritable }: PageTeam, { stage }: Card): boolean =>
  isWritable && stage !== 'verifying' && stage !== 'completed';

export const dragSource = (card: Card): object => ({
  draggable: true,
  onDragStart({ dataTransfer }: DragEvent) {
    dragged = card;
    dataTransfer?.setData('application/x-muster-task', card.id);
    document.body.dataset.dragging = '';
  },
  onDragEnd: endDrag,
});

function endDrag(): void {
  dragged = undefined;
  delete document.body.dataset.dragging;
}

// A card that moves to another column while it is dragged is never told that the drag has ended.
window.addEventListener('pointermove', ({ buttons }) => buttons === 0 && endDrag());

/** The props of a drop target that assigns cards to `owner`, or unassigns them if `owner` is undefined. */
export function useDropTarget(team: PageTeam, owner: string | undefined, isOpen: boolean): object {
  const [isOver, setOver] = useState(false);
  if (!isOpen || !team.isWritable) return {};
  return {
    'data-drop': isOver ? 'over' : 'open',
    onDragOver(event: DragEvent) {
      if (!dragged) return;
      event.preventDefault();
      setOver(true);
    },
    onDragLeave: () => setOver(false),
    onDrop(event: DragEvent) {
      event.preventDefault();
      setOver(false);
      if (dragged && dragged.owner?.name !== owner)
        post({ type: 'assign', team: team.id, task: dragged.id, revision: dragged.revision, owner });
      endDrag();
    },
  };
}
