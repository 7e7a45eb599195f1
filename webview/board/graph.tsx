import type { VNode } from 'preact';
import { useLayoutEffect, useMemo, useRef, useState } from 'preact/hooks';
import { IconButton } from '../controls';
import { ArrowKeys } from './arrow-keys';
import { TaskCard } from './card';
import { criticalPath } from './critical-path';
import { drawable, layOut, NODE, type Edge } from './graph-layout';
import './graph.css';
import type { Scene } from './scene';

const ZOOM_STEP = 1.25;
const MIN_ZOOM = 0.1;
const NODE_SIZE = { width: `${NODE.width}px`, height: `${NODE.height}px` };

export function Graph({ scene }: { scene: Scene }): VNode {
  const { cards, openTask } = scene;
  const { nodes, edges } = useMemo(() => drawable(cards), [cards]);
  const { width, height, corners, lines } = useMemo(() => layOut(edges), [edges.join()]);
  const path = useMemo(() => criticalPath(cards), [cards]);
  const places = new Map(path.map((id, index) => [id, index]));
  const left = cards.filter(({ id, stage }) => places.has(id) && stage !== 'completed').length;
  const loose = nodes.filter(({ id }) => !corners.has(id));

  const frame = useRef<HTMLDivElement>(null);
  const [zoom, setZoom] = useState(1);
  const zoomTo = (wanted: number) => (): void => setZoom(Math.max(MIN_ZOOM, Math.min(1, wanted)));
  function fit(): void {
    const { clientWidth = 0, clientHeight = 0 } = frame.current ?? {};
    zoomTo(Math.min((clientWidth - 48) / width, (clientHeight - 16) / height))();
  }
  // The graph opens at the first unfinished task of the critical path.
  useLayoutEffect(() => {
    const next = path.find((id) => cards.some((card) => card.id === id && card.stage !== 'completed'));
    frame.current?.querySelector(`[data-stop="${next ?? ''}"]`)?.scrollIntoView({ block: 'center', inline: 'center' });
  }, []);

  function kindOf([blocker, task]: Edge): 'critical' | 'near' | 'plain' {
    if (path[(places.get(blocker) ?? -2) + 1] === task) return 'critical';
    return blocker === openTask || task === openTask ? 'near' : 'plain';
  }

  return (
    <div class="graph" ref={frame}>
      <ArrowKeys class="canvas">
        <div class="drawing" style={{ width: `${width}px`, height: `${height}px`, zoom: String(zoom) }}>
          <svg width={width} height={height} aria-hidden="true">
            {['plain', 'near', 'critical'].map((kind) => (
              <g class={kind}>
                <marker
                  id={kind}
                  viewBox="0 0 8 8"
                  refX="8"
                  refY="4"
                  markerWidth="8"
                  markerHeight="8"
                  markerUnits="userSpaceOnUse"
                >
                  <path d="M0,0 8,4 0,8z" />
                </marker>
                {lines.map(({ edge, path: d }) => kindOf(edge) === kind && <path d={d} marker-end={`url(#${kind})`} />)}
              </g>
            ))}
          </svg>
          {nodes.map((card) => {
            const corner = corners.get(card.id);
            return (
              corner && (
                <div key={card.id} class="node" style={{ left: `${corner.x}px`, top: `${corner.y}px`, ...NODE_SIZE }}>
                  <TaskCard scene={scene} card={card} isCritical={places.has(card.id)} />
                </div>
              )
            );
          })}
        </div>
        {loose.length > 0 && <h2>Independent Tasks</h2>}
        <div class="loose">
          {loose.map((card) => (
            <div key={card.id} style={NODE_SIZE}>
              <TaskCard scene={scene} card={card} />
            </div>
          ))}
        </div>
      </ArrowKeys>
      <div class="hint muted">
        <p class={path.length > 0 ? 'critical-key' : ''}>
          {path.length > 0 ? `Critical path: ${path.length} tasks, ${left} to go.` : 'No open task waits for another.'}
          {nodes.length < cards.length && ` The graph shows ${nodes.length} of ${cards.length} tasks, open ones first.`}
        </p>
        {edges.length > 0 && (
          <>
            <IconButton icon="zoom-out" label="Zoom Out" onClick={zoomTo(zoom / ZOOM_STEP)} />
            <IconButton icon="zoom-in" label="Zoom In" onClick={zoomTo(zoom * ZOOM_STEP)} />
            <IconButton icon="screen-full" label="Fit to Window" onClick={fit} />
          </>
        )}
      </div>
    </div>
  );
}
