// The start form's options: the team, the checks and the budget.
import type { VNode } from 'preact';
import { useEffect } from 'preact/hooks';
import type { Offer, Options, StartParts } from '../../src/view-messages/start';
import { Verbatim } from '../controls';
import { Button } from '../toolkit';
import { SelectField, TextField } from './fields';
import { post, type Edit } from './use-form';

interface Props {
  offer: Offer;
  options: Options;
  edit: Edit;
}

const leaderOptions = (leaders: Offer['leaders']): VNode[] =>
  [...new Set(leaders.map(({ group }) => group))].map((group) => (
    <optgroup key={group} label={group}>
      {leaders
        .filter((leader) => leader.group === group)
        .map(({ id, label }) => (
          <option key={id} value={id}>
            {label}
          </option>
        ))}
    </optgroup>
  ));

function AgentOptions({ options, agent, edit }: Omit<Props, 'offer'> & { agent?: StartParts['agent'] }): VNode | null {
  const { leader, agentModel, thinking } = options;
  useEffect(() => post({ type: 'start/ask-agent', leader }), [leader]);
  if (agent?.leader !== leader) return null;
  return (
    <>
      <TextField
        label="Agent's model"
        value={agentModel}
        placeholder="Its own"
        suggestions={agent.models}
        onChange={(typed) => edit({ agentModel: typed })}
      />
      {agent.thinkingLevels.length > 0 && (
        <SelectField label="Thinking" value={thinking} onChange={(level) => edit({ thinking: level })}>
          <option value="">Its own level</option>
          {agent.thinkingLevels.map((level) => (
            <option key={level}>{level}</option>
          ))}
        </SelectField>
      )}
    </>
  );
}

export function TeamOptions({ offer, options, agent, edit }: Props & { agent?: StartParts['agent'] }): VNode {
  const { leaders, templates, fixed } = offer;
  const { attempts, otherLeaders } = options;
  const leader = leaders.find(({ id }) => id === options.leader);
  const others = Array.from({ length: attempts - 1 }, (_, index) => otherLeaders[index] ?? '');
  const addModel = (
    <button class="link" onClick={() => edit({ isAddingModel: true })}>
      Add a model
    </button>
  );
  return (
    <section class="start-section" aria-labelledby="start-team">
      <h2 id="start-team">Team</h2>
      <div class="start-grid">
        <SelectField
          label="Lead"
          value={options.leader}
          isFixed={!leader}
          link={leader && addModel}
          onChange={(id) => edit({ leader: id, agentModel: '', thinking: '' })}
        >
          {leader ? leaderOptions(leaders) : <option value="">The model that you add</option>}
        </SelectField>
        <SelectField
          label="Template"
          value={options.template}
          hint={templates.find(({ name }) => name === options.template)?.description}
          onChange={(template) => edit({ template, attempts: 1 })}
        >
          <option value="">None</option>
          {templates.map(({ name }) => (
            <option key={name} value={name}>
              {name}
            </option>
          ))}
        </SelectField>
        <SelectField
          label="Attempts"
          value={String(attempts)}
          isFixed={'attempts' in fixed}
          hint={fixed.attempts ?? (attempts > 1 && `About ${attempts} times the cost.`)}
          onChange={(count) => edit({ attempts: Number(count), template: '' })}
        >
          {Array.from({ length: offer.maxAttempts }, (_, index) => (
            <option key={index}>{index + 1}</option>
          ))}
        </SelectField>
        {leader?.isAgent && <AgentOptions options={options} agent={agent} edit={edit} />}
        {leaders.length > 1 &&
          others.map((id, index) => (
            <SelectField
              key={index}
              label={`Attempt ${index + 2}`}
              value={id}
              onChange={(other) => edit({ otherLeaders: others.with(index, other) })}
            >
              <option value="">As the lead</option>
              {leaderOptions(leaders)}
            </SelectField>
          ))}
      </div>
    </section>
  );
}

export function BudgetOptions({ offer: { leaders, usual }, options, edit }: Props): VNode {
  const leader = leaders.find(({ id }) => id === options.leader);
  const limit = (measure: 'requests' | 'tokens' | 'cost', label: string): VNode => (
    <TextField
      label={label}
      value={options[measure]}
      placeholder={usual[measure] || 'No limit'}
      onChange={(typed) => edit({ [measure]: typed })}
    />
  );
  return (
    <section class="start-section" aria-labelledby="start-budget">
      <h2 id="start-budget">Budget</h2>
      <div class="start-grid">
        {limit('requests', 'Requests')}
        {limit('tokens', 'Tokens')}
        {limit('cost', 'Dollars')}
        <p class="start-hint span-6">The team pauses at the first limit that it reaches. {leader?.note}</p>
      </div>
    </section>
  );
}

export function CheckOptions({ offer: { fixed, effects }, options, edit }: Props): VNode {
  const command = (key: 'setup' | 'check' | 'copyFiles', label: string, hint: string): VNode => (
    <TextField
      label={label}
      kind="code"
      // Long commands get the full width, because starting the team means agreeing to them.
      span={[options.setup, options.check, options.copyFiles].some(({ length }) => length > 20) ? 6 : 2}
      value={options[key]}
      placeholder="None"
      isFixed={key in fixed}
      hint={fixed[key] ?? hint}
      onChange={(typed) => edit({ [key]: typed })}
    />
  );
  const isInSettings = Object.values(fixed).some((reason) => reason.includes('muster.'));
  return (
    <section class="start-section" aria-labelledby="start-checks">
      <h2 id="start-checks">Checks</h2>
      <div class="start-grid">
        {command('setup', 'Setup', 'Prepares a worktree.')}
        {command('check', 'Check', 'Must pass to merge.')}
        {command('copyFiles', 'Files to copy', 'Ignored ones, like .env.')}
        <div class="span-6">
          <label class="tick">
            <input
              type="checkbox"
              checked={options.inSandbox}
              disabled={'inSandbox' in fixed}
              aria-describedby="sandbox-effect"
              onChange={({ currentTarget }) => edit({ inSandbox: currentTarget.checked })}
            />
            Run commands in a sandbox
          </label>
          <p id="sandbox-effect" class="start-hint">
            {fixed.inSandbox} {options.inSandbox ? effects.inside : effects.outside}{' '}
            {isInSettings && (
              <button class="link" onClick={() => post({ type: 'start/open', what: 'settings' })}>
                Open settings
              </button>
            )}
          </p>
        </div>
      </div>
    </section>
  );
}

/** Starting the team does not answer this question. If it is left unanswered, the team asks it again. */
export function RepositorySettings({ shown }: { shown: string }): VNode {
  const answer = (isUsed: boolean) => () => post({ type: 'start/answer-settings', shown, isUsed });
  return (
    <section class="start-card" aria-labelledby="repository-settings">
      <h2 id="repository-settings">Use this repository's settings for Muster?</h2>
      <Verbatim text={shown} label="The repository's settings" />
      <div class="buttons">
        <Button appearance="secondary" onClick={answer(true)}>
          Use Them
        </Button>
        <Button appearance="secondary" onClick={answer(false)}>
          Ignore Them
        </Button>
        <p class="start-hint">Commands in them run without asking.</p>
      </div>
    </section>
  );
}

/** The small form's one-line summary of everything that the user agrees to by starting. */
export function Summary({ offer, options }: Omit<Props, 'edit'>): VNode {
  const { setup, check, copyFiles, template, attempts, requests, inSandbox } = options;
  const leader = offer.leaders.find(({ id }) => id === options.leader);
  const facts = [
    leader?.label ?? 'No model yet',
    template,
    attempts > 1 && `${attempts} attempts`,
    `at most ${requests || offer.usual.requests} requests`,
    setup && `setup: ${setup}`,
    check && `check: ${check}`,
    copyFiles && `copies ${copyFiles}`,
    inSandbox ? 'in a sandbox' : 'no sandbox',
  ];
  return (
    <p class="start-hint">
      {facts.filter(Boolean).join(' · ')}{' '}
      <button class="link" onClick={() => post({ type: 'start/open', what: 'page' })}>
        {leader ? 'Change' : 'Add a model'}
      </button>
    </p>
  );
}
