// Computes the positions of the tasks in the dependency graph, and the lines between them.
import { Graph, layout, type EdgeLabel, type GraphLabel, type NodeLabel, type Point } from '@dagrejs/dagre';
import type { Card } from '../../src/view-messages/board';

export const NODE = { width: 190, height: 64 };

/** A larger graph takes seconds to lay out, and nobody could read it. */
const MAX_NODES = 300;
const MAX_EDGES = 600;

export type Edge = [blocker: string, task: string];

export interface Layout {
  width: number;
  height: number;
  corners: Map<string, Point>;
  lines: { edge: Edge; path: string }[];
}

/** Picks the tasks to draw. If the board is too large, open tasks are preferred. */
export function drawable(cards: Card[]): { nodes: Card[]; edges: Edge[] } {
  const nodes: Card[] = [];
  let room = MAX_EDGES;
  for (const card of cards.toSorted((a, b) => Number(a.stage === 'completed') - Number(b.stage === 'completed'))) {
    if (nodes.length === MAX_NODES || (room -= card.blockedBy.length) < 0) break;
    nodes.push(card);
  }
  const ids = new Set(nodes.map(({ id }) => id));
  const kept = cards.filter(({ id }) => ids.has(id));
  const edges = kept.flatMap(({ id, blockedBy }) =>
    blockedBy.filter((one) => ids.has(one)).map((one): Edge => [one, id]),
  );
  return { nodes: kept, edges };
}

/** An SVG path that leaves and reaches each point horizontally, and curves smoothly in between. */
const curveThrough = (points: Point[]): string =>
  points
    .map(({ x, y }, index) => {
      const before = points[index - 1];
      return before ? `C${(before.x + x) / 2},${before.y} ${(before.x + x) / 2},${y} ${x},${y}` : `M${x},${y}`;
    })
    .join('');

export function layOut(edges: Edge[]): Layout {
  const graph = new Graph<GraphLabel, NodeLabel, EdgeLabel>();
  graph.setGraph({ rankdir: 'LR', nodesep: 10, edgesep: 4, ranksep: 56, marginx: 2, marginy: 2 });
  for (const id of new Set(edges.flat())) graph.setNode(id, { ...NODE });
  for (const [blocker, task] of edges) graph.setEdge(blocker, task, {});
  if (edges.length > 0) layout(graph);

  const at = (id: string, right: number, down: number): Point => {
    const { x = 0, y = 0 } = graph.node(id);
    return { x: x + (right * NODE.width) / 2, y: y + (down * NODE.height) / 2 };
  };
  // Every second point of a line lies in a column of tasks, which the line must cross horizontally.
  const crossings = ([blocker, task]: Edge): Point[] =>
    (graph.edge(blocker, task).points ?? [])
      .slice(1, -1)
      .flatMap(({ x, y }, index) => (index % 2 ? [-1, 1].map((side) => ({ x: x + (side * NODE.width) / 2, y })) : []));
  const { width = 0, height = 0 } = graph.graph();
  return {
    width,
    height,
    corners: new Map(graph.nodes().map((id) => [id, at(id, -1, -1)])),
    lines: edges.map((edge) => ({
      edge,
      path: curveThrough([at(edge[0], 1, 0), ...crossings(edge), at(edge[1], -1, 0)]),
    })),
  };
}
