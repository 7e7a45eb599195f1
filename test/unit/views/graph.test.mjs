import { expect, test } from 'vitest';
import { criticalPath } from '../../../webview/board/critical-path';
import { drawable, layOut, NODE } from '../../../webview/board/graph-layout';

/** As in "A b:A c:A,b". A capital is done. */
const board = (text) =>
  text.split(' ').map((task) => {
    const [id, blockers] = task.split(':');
    return { id, stage: /[A-Z]/.test(id) ? 'completed' : 'ready', blockedBy: blockers?.split(',') ?? [] };
  });

const chain = (length) =>
  board(Array.from({ length }, (_, n) => (n === length - 1 ? `t${n}` : `t${n}:t${n + 1}`)).join(' '));

test.for([
  ['a b', ''],
  ['a b:a c:a d:c e:b,d', 'acde'],
  ['A B:A C:B d:C e f:e', 'ef'],
  ['A b c:A d:c e:b', 'Acd'],
  ['A B:A C', 'AB'],
  ['A B:A c', ''],
])('the critical path of "%s" is "%s"', ([text, path]) => {
  expect(criticalPath(board(text)).join('')).toBe(path);
});

test('a chain of 10,000 has a path, and the graph draws a part of it', () => {
  expect(criticalPath(chain(10_000))).toHaveLength(10_000);
  const { nodes, edges } = drawable(chain(10_000));
  expect([nodes.length, edges.length]).toEqual([300, 299]);
  expect(layOut(edges).corners.size).toBe(300);
});

test('a task stands to the right of all that it waits for', () => {
  const { edges } = drawable(board('a b:a c:a,b d'));
  const { corners } = layOut(edges);
  expect([...corners.keys()].sort()).toEqual(['a', 'b', 'c']);
  for (const [blocker, task] of edges) expect(corners.get(task).x).toBeGreaterThan(corners.get(blocker).x + NODE.width);
});
