// The form that starts a team: in the team page, and smaller in the empty inbox.
import type { VNode } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { PROVIDERS } from '../../src/view-messages/providers';
import { Button } from '../toolkit';
import { AddModel, answersFor } from './add-model';
import { AttachButtons, attachDropped, Attachments } from './attachments';
import { Status } from './fields';
import { GoalBox } from './goal-box';
import { BudgetOptions, CheckOptions, RepositorySettings, Summary, TeamOptions } from './options';
import './start.css';
import { optionsOf, post, useForm } from './use-form';

export function StartForm({ isSmall = false }: { isSmall?: boolean }): VNode | null {
  const box = useRef<HTMLTextAreaElement>(null);
  const focus = (): void => box.current?.focus();
  const { draft, parts, edit } = useForm(() => isSmall || focus());
  const [apiKey, setApiKey] = useState('');
  const { offer, attachments = [], attachable, status, adding } = parts;
  const needsModel = offer?.leaders.length === 0;
  const isAdding = !isSmall && (needsModel || draft?.isAddingModel === true);
  useLayoutEffect(() => {
    if (!isSmall && !isAdding) focus();
  }, [draft === undefined, isAdding]);
  useLayoutEffect(() => setApiKey(''), [isAdding]);
  if (!draft) return null;

  const options = offer && optionsOf(draft, offer);
  const answers = draft.endpoint ?? answersFor(PROVIDERS[0]);
  const isBusy = Boolean(status?.doing);

  /** Does nothing until the options are shown, because starting a team means agreeing to them. */
  function start(): void {
    if (!draft || !options) return;
    const addsModel = isAdding && (needsModel || adding?.models !== undefined);
    if (isSmall && needsModel) post({ type: 'start/open', what: 'page' });
    else
      post({
        type: 'start/submit',
        goal: draft.goal,
        options,
        adding: addsModel ? { answers, key: apiKey } : undefined,
      });
  }

  return (
    <div class={isSmall ? 'start small' : 'start'}>
      {isAdding && (
        <AddModel
          answers={answers}
          apiKey={apiKey}
          adding={adding}
          isFirst={needsModel}
          edit={edit}
          onKey={setApiKey}
          onListed={focus}
        />
      )}
      <div>
        <div
          class="goal"
          onDragOver={(event) => event.preventDefault()}
          onDrop={(event) => event.dataTransfer && attachDropped(event.dataTransfer) && event.preventDefault()}
        >
          <GoalBox
            box={box}
            goal={draft.goal}
            files={parts.files}
            isBusy={isBusy}
            onChange={(goal) => edit({ goal })}
            onStart={start}
          />
          <Attachments all={attachments} onRemoved={focus} />
          <div class="goal-actions">
            <AttachButtons {...attachable} />
            <span class="start-hint keys">Enter starts · Shift+Enter adds a line</span>
            <Button disabled={!options} onClick={start}>
              Start Team
            </Button>
          </div>
        </div>
        <Status {...status} />
      </div>
      {offer && options && isSmall && <Summary offer={offer} options={options} />}
      {offer && options && !isSmall && (
        <>
          {offer.repositorySettings && <RepositorySettings shown={offer.repositorySettings} />}
          <TeamOptions offer={offer} options={options} agent={parts.agent} edit={edit} />
          <CheckOptions offer={offer} options={options} edit={edit} />
          <BudgetOptions offer={offer} options={options} edit={edit} />
        </>
      )}
    </div>
  );
}
