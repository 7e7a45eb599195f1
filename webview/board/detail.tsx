import type { ComponentChildren, VNode } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import type { Card, Detail } from '../../src/view-messages/board';
import { Icon, IconButton, Verbatim } from '../controls';
import { Markdown } from '../markdown';
import { Button } from '../toolkit';
import { StageIcon } from './card';
import './detail.css';
import { post } from './post';

const Part = ({ title, children }: { title: string; children: ComponentChildren }): VNode => (
  <section>
    <h3>{title}</h3>
    {children}
  </section>
);

/** One box for each file of a unified diff, without the lines that only git reads. */
function Change({ diff }: { diff: string }): VNode[] {
  return diff.split(/^(?=diff --git )/m).map((file) => {
    const path = / "?b\/(.*?)"?\n/.exec(file)?.[1] ?? '';
    const hunks = file.search(/^@@/m);
    const text = file.slice(hunks < 0 ? file.indexOf('\n') + 1 : hunks).trimEnd();
    return (
      <div key={path}>
        <p class="path">{path}</p>
        <Verbatim text={text} label={`Changes to ${path}`} isDiff />
      </div>
    );
  });
}

interface Props {
  team: string;
  detail: Detail;
  card: Card | undefined;
  onClose: () => void;
}

/** It takes the focus when it opens, and gives it back when it is closed. */
export function TaskDetail({ team, detail, card, onClose }: Props): VNode {
  const { id, subject, facts, warnings, description, result, check, change, actions } = detail;
  const panel = useRef<HTMLElement>(null);
  const opener = useRef(document.activeElement);
  useLayoutEffect(() => {
    if (document.hasFocus()) panel.current?.focus();
  }, []);

  function close(): void {
    onClose();
    const from = opener.current?.matches('[data-stop]') && opener.current.isConnected ? opener.current : undefined;
    const next =
      from ?? document.querySelector(`[data-stop="${id}"]`) ?? document.querySelector('[role=tab][aria-selected=true]');
    // In a narrow window the board is hidden until the detail has gone.
    requestAnimationFrame(() => next instanceof HTMLElement && next.focus());
  }

  return (
    <aside
      class="detail"
      ref={panel}
      tabIndex={0}
      aria-labelledby="subject"
      onKeyDown={({ key }) => key === 'Escape' && close()}
    >
      <div class="top">
        {card && <StageIcon card={card} />}
        <span class="muted clipped">{[id, card?.stage !== 'blocked' && card?.note].filter(Boolean).join(' · ')}</span>
        <IconButton icon="close" label="Close" onClick={close} />
      </div>
      <h2 id="subject" dir="auto">
        {subject}
      </h2>
      <dl>
        {facts.map(([name, value]) => [
          <dt class="muted">{name}</dt>,
          <dd>
            <bdi>{value}</bdi>
          </dd>,
        ])}
      </dl>
      {warnings.map((warning) => (
        <p class="warning">
          <Icon name="warning" />
          {warning}
        </p>
      ))}
      <div class="buttons">
        {actions.map((action) => (
          <Button
            key={action}
            appearance="secondary"
            onClick={() => post({ type: 'act-on-task', team, task: id, action })}
          >
            {action}
          </Button>
        ))}
      </div>
      {description && (
        <Part title="Description">
          <Markdown text={description} team={team} member={card?.owner?.name} />
        </Part>
      )}
      {result && (
        <Part title="Result">
          <Markdown text={result} team={team} member={card?.owner?.name} />
        </Part>
      )}
      {check && (
        <Part title="Check">
          <p>{check.summary}</p>
          {check.remarks.map(({ heading, lines }) => (
            <div key={heading}>
              <strong>{heading}</strong>
              <ul>
                {lines.map((line) => (
                  <li key={line}>{line}</li>
                ))}
              </ul>
            </div>
          ))}
          {check.output && <Verbatim text={check.output} label="Check output" />}
        </Part>
      )}
      {change && (
        <Part title="Changes">
          {change.diff ? (
            <Change diff={change.diff} />
          ) : (
            <p class="muted">{change.problem ?? (change.diff === '' ? 'None.' : 'Loading…')}</p>
          )}
        </Part>
      )}
    </aside>
  );
}
