// Dragging a card to whoever is to do it.
import { useState } from 'preact/hooks';
import type { Card } from '../../src/view-messages/board';
import type { PageTeam } from '../../src/view-messages/team-page';
import { post } from './post';

/** As it was when it was picked up, so that a task which has changed since is refused. */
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

/** The properties of an element that takes cards for `owner`, or with no owner for nobody. */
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
