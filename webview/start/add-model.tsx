// Adding a model: the first step while there is none.
import type { VNode } from 'preact';
import { useEffect, useRef } from 'preact/hooks';
import { exampleAddress, providerNamed, PROVIDERS, type Provider } from '../../src/view-messages/providers';
import type { EndpointAnswers, StartParts } from '../../src/view-messages/start';
import { Button } from '../toolkit';
import { SelectField, Status, TextField } from './fields';
import { post, type Edit } from './use-form';

interface Props {
  answers: EndpointAnswers;
  /** The key is kept only in the page's memory, and is never saved with the draft. */
  apiKey: string;
  adding: StartParts['adding'] | undefined;
  isFirst: boolean;
  edit: Edit;
  onKey: (key: string) => void;
  /** The server has listed its models, and one is chosen. */
  onListed: () => void;
}

export const answersFor = ({ name, url }: Provider): EndpointAnswers => ({
  provider: name,
  url,
  name: '',
  model: '',
  context: '',
});

const isUnencrypted = (url: string): boolean => /^\s*http:\/\/(?!(localhost|127\.0\.0\.1|\[::1\])([:/]|$))./i.test(url);

export function AddModel({ answers, apiKey, adding, isFirst, edit, onKey, onListed }: Props): VNode {
  const { models, asksForContext, isWarning = false, doing, problem } = adding ?? {};
  const provider = providerNamed(answers.provider);
  const section = useRef<HTMLElement>(null);
  const focus = (selector: string): void => section.current?.querySelector<HTMLElement>(selector)?.focus();
  useEffect(() => focus('input[type=password]'), []);
  useEffect(() => {
    if (asksForContext || models?.length === 0) focus('.chosen-model .labelled:last-child input');
    else if (models && isFirst) onListed();
  }, [models?.length, asksForContext]);

  const answer = (change: Partial<EndpointAnswers>): void => edit({ endpoint: { ...answers, ...change } });
  /** The server's answers apply only to the address and key that were used, so changing either discards them. */
  function changeServer(change: Partial<EndpointAnswers>): void {
    if (models ?? (doing || problem)) post({ type: 'start/stop-adding' });
    answer(change);
  }
  function changeKey(key: string): void {
    const owner = PROVIDERS.find((one) => 'keyStart' in one && key.trim().startsWith(one.keyStart));
    // Switch to the provider that the key belongs to, unless the user has typed an address of their own.
    changeServer(owner && owner !== provider && answers.url === provider.url ? answersFor(owner) : {});
    onKey(key);
  }
  function cancel(): void {
    post({ type: 'start/stop-adding' });
    if (!doing) edit({ isAddingModel: false });
  }
  const add = (insists = false): void => post({ type: 'start/add-model', answers, key: apiKey, insists });

  return (
    <section ref={section} class="start-card" aria-labelledby="add-model">
      <h2 id="add-model">{isFirst ? 'First, add a model' : 'Add a model'}</h2>
      <div class="start-grid">
        <SelectField
          label="Provider"
          value={provider.name}
          onChange={(name) => changeServer(answersFor(providerNamed(name)))}
        >
          {PROVIDERS.map(({ name, label }) => (
            <option key={name} value={name}>
              {label}
            </option>
          ))}
        </SelectField>
        <TextField
          label="API key"
          kind="secret"
          span={4}
          value={apiKey}
          placeholder="The key, or $NAME for an environment variable"
          hint="It is kept in the editor's secret storage. Leave this empty to keep a stored key."
          onChange={changeKey}
          onEnter={add}
        />
        <TextField
          label="Address"
          span={provider.name ? 6 : 4}
          value={answers.url}
          placeholder={exampleAddress(provider)}
          hint={isUnencrypted(answers.url) && 'This address is not encrypted.'}
          onChange={(url) => changeServer({ url })}
          onEnter={add}
        />
        {!provider.name && (
          <TextField
            label="Name"
            value={answers.name}
            placeholder="server"
            onChange={(name) => changeServer({ name })}
            onEnter={add}
          />
        )}
      </div>
      {models && (
        <div class="start-grid chosen-model">
          {models.length > 0 ? (
            <SelectField label="Model" span={4} value={answers.model} onChange={(model) => answer({ model })}>
              {models.map(({ id, label }) => (
                <option key={id} value={id}>
                  {label}
                </option>
              ))}
            </SelectField>
          ) : (
            <TextField
              label="Model"
              span={4}
              value={answers.model}
              hint={
                provider.api === 'azure' ? 'The name of a deployment.' : 'The server lists no models. Enter a model id.'
              }
              onChange={(model) => answer({ model })}
              onEnter={add}
            />
          )}
          {asksForContext && (
            <TextField
              label="Tokens of context"
              value={answers.context}
              placeholder="32k"
              onChange={(context) => answer({ context })}
              onEnter={add}
            />
          )}
        </div>
      )}
      <Status doing={doing} problem={problem} isQuestion={isWarning || asksForContext} />
      <div class="buttons">
        <Button appearance={isFirst && models ? 'secondary' : 'primary'} onClick={() => add(isWarning)}>
          {isWarning ? 'Add Anyway' : models ? 'Add Model' : 'Connect'}
        </Button>
        {(doing || !isFirst) && (
          <Button appearance="secondary" onClick={cancel}>
            Cancel
          </Button>
        )}
        {isFirst && !isWarning && (
          <p class="start-hint">
            {models ? (
              'Or just start the team, which adds this model.'
            ) : (
              <>
                You can also use GitHub Copilot or an agent such as Claude Code.{' '}
                <button class="link" onClick={() => post({ type: 'start/open', what: 'setup' })}>
                  See how to get each
                </button>
              </>
            )}
          </p>
        )}
      </div>
    </section>
  );
}
