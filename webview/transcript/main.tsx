import type { VNode } from 'preact';
import { useEffect } from 'preact/hooks';
import { transcriptUpdate, type FromTranscript, type Step } from '../../src/view-messages/transcript';
import { save, postToHost, useViewModel } from '../channel';
import { Empty, Icon, Name, ShowAll, tint, Verbatim } from '../controls';
import { mount } from '../mount';
import { LongList, type Folding } from '../long-list';
import { Markdown } from '../markdown';
import './transcript.css';

const post: (request: FromTranscript) => void = postToHost;

const STATES = {
  note: { icon: 'note', meaning: '' },
  open: { icon: 'ellipsis', meaning: 'no result yet' },
  done: { icon: 'check', meaning: 'done' },
  failed: { icon: 'error', meaning: 'failed' },
};

function Fold({ step, folding }: { step: Extract<Step, { kind: 'fold' }>; folding: Folding }): VNode {
  const { icon, meaning } = STATES[step.state];
  return (
    <div class="fold">
      <button aria-expanded={folding.isUnfolded} onClick={folding.onToggle}>
        <Icon name={folding.isUnfolded ? 'chevron-down' : 'chevron-right'} />
        <Icon name={icon} />
        <bdi class={`clipped muted ${step.state === 'note' ? '' : 'call'}`}>{step.title}</bdi>
        <span class="unseen">{meaning}</span>
      </button>
      {step.sections.map(([name, text]) => (
        <div class="section">
          <span class="muted">{name}</span>
          <Verbatim text={text} label={name || step.title} />
        </div>
      ))}
    </div>
  );
}

function Speech({
  team,
  step,
  folding,
}: {
  team: string;
  step: Extract<Step, { kind: 'speech' }>;
  folding: Folding;
}): VNode {
  return (
    <div class={step.isMail ? 'speech mail' : 'speech'} style={tint(step.from)}>
      <header>
        {step.isMail && <span class="muted">Mail from</span>}
        <Name person={step.from} />
      </header>
      <Markdown text={step.text} team={team} member={step.from.name} isTyped={step.from.name === 'user'} />
      {step.isLong && <ShowAll {...folding} />}
    </div>
  );
}

function Transcript(): VNode | null {
  const { parts, rows } = useViewModel(transcriptUpdate);
  const { subject, list } = parts;
  useEffect(() => {
    if (!subject) return;
    save('team', subject.team);
    save('member', subject.name);
  }, [subject?.team, subject?.name]);

  if (subject === undefined) return null;
  if (!subject || !list) {
    return (
      <main>
        <Empty icon="circle-slash">This member's team is not available here. It may have been deleted.</Empty>
      </main>
    );
  }
  return (
    <main tabIndex={-1}>
      <div class="heading" style={tint(subject)}>
        <span class="tinted">
          <Icon name={subject.icon} />
        </span>
        <h1 class="clipped">
          <bdi>{subject.name}</bdi>
        </h1>
        <span class="doing">{subject.doing}</span>
        <span class="about muted clipped" title={subject.about}>
          {subject.about}
        </span>
      </div>
      {list.count === 0 ? (
        <Empty icon="comment-discussion">Nothing yet. Its first mail or task starts its transcript.</Empty>
      ) : (
        <LongList
          list={list}
          rows={rows}
          label="Transcript"
          memory="place"
          usualHeight={40}
          isWholePage
          onStretch={(stretch) => post({ type: 'want', stretch })}
        >
          {(step, folding) =>
            step.kind === 'fold' ? (
              <Fold step={step} folding={folding} />
            ) : (
              <Speech team={subject.team} step={step} folding={folding} />
            )
          }
        </LongList>
      )}
    </main>
  );
}

mount(<Transcript />);
