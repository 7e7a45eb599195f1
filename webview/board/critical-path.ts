import type { Card } from '../../src/view-messages/board';

type Step = Pick<Card, 'id' | 'stage' | 'blockedBy'>;

/**
 * The chain of dependencies with the most unfinished tasks, ordered from first to last. A tie goes to the longer chain.
 * The team cannot finish before this chain does. A single task does not count as a chain.
 */
export function criticalPath(cards: Step[]): string[] {
  const byId = new Map(cards.map((card) => [card.id, card]));
  const chains = new Map<string, { weight: number; before?: string }>();
  const weightOf = (id: string | undefined): number => chains.get(id ?? '')?.weight ?? 0;
  const heaviest = (ids: string[]): string | undefined =>
    ids.reduce((best, id) => (weightOf(id) > weightOf(best) ? id : best), ids[0]);

  // This uses an explicit stack instead of recursion, because a chain can be 10,000 tasks long.
  const stack = [...cards];
  for (let card; (card = stack.at(-1));) {
    const unweighed = card.blockedBy.flatMap((id) => (chains.has(id) ? [] : (byId.get(id) ?? [])));
    if (unweighed.length > 0) {
      stack.push(...unweighed);
      continue;
    }
    const before = heaviest(card.blockedBy);
    chains.set(card.id, { weight: weightOf(before) + (card.stage === 'completed' ? 1 : cards.length + 1), before });
    stack.pop();
  }

  const path: string[] = [];
  for (let id = heaviest([...byId.keys()]); id !== undefined; id = chains.get(id)?.before) path.push(id);
  return path.length > 1 ? path.reverse() : [];
}
