// The end of a goal: the report, then the evidence, then the files, with Apply always in reach.
import type { VNode } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import type { ShownResult } from '../../src/view-messages/result';
import { Markdown } from '../markdown';
import { ApplyBar } from './apply-bar';
import { Check, Evidence } from './evidence';
import { Files, type Choice } from './files';
import { post, running } from './post';
import './result.css';
import type { Scene } from './scene';
import { selectionOf } from './selection';

interface Props extends Choice {
  scene: Scene;
  result: ShownResult;
  onWrite: () => void;
}

export function Result({ scene, result, onWrite, ...choice }: Props): VNode {
  const { team } = scene;
  const { report, change, noChange } = result;
  const sheet = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    if (document.hasFocus() && document.activeElement?.matches('body, main')) sheet.current?.focus();
  }, []);

  const selection = selectionOf(result, choice.leftOut);
  function apply(): void {
    const files = selection.isPart ? selection.files : undefined;
    if (selection.files.length > 0)
      post({ type: 'run', command: 'applyChanges', team: team.id, change: change?.tip, files });
  }
  function onKeyDown({ key, ctrlKey, metaKey, repeat }: KeyboardEvent): void {
    if (key === 'Enter' && (ctrlKey || metaKey) && !repeat) apply();
  }

  return (
    <div class="result" onKeyDown={onKeyDown}>
      <div ref={sheet} class="sheet" data-first-stop tabIndex={0} role="group" aria-label="Report, evidence and files">
        <section aria-label="Report">
          <div class="part-title">
            <h2>{report?.isEarlier ? 'Report on the previous goal' : 'Report'}</h2>
            <bdi class="muted clipped" title={report?.goal}>
              {report?.goal}
            </bdi>
            {report && (
              <button class="link" onClick={running('saveReport', { team: team.id })}>
                Save…
              </button>
            )}
          </div>
          {report ? (
            <Markdown text={report.text} team={team.id} isProse />
          ) : (
            <p class="muted">There is no report yet. One is written when a goal ends.</p>
          )}
        </section>
        <Evidence scene={scene} result={result} isPart={selection.isPart} />
        <section aria-label="Files">
          {change ? <Files scene={scene} change={change} {...choice} /> : <p class="muted">{noChange}</p>}
          {selection.check && <Check title="Check of the chosen files" check={selection.check} />}
        </section>
      </div>
      <ApplyBar team={team} result={result} selection={selection} onApply={apply} onWrite={onWrite} />
    </div>
  );
}
