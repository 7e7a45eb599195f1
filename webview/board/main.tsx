import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { teamPageUpdate } from '../../src/view-messages/team-page';
import { reveal } from '../../src/view-messages/team-page-requests';
import { useMessages, useSaved, useViewModel } from '../channel';
import { IconButton } from '../controls';
import { mount } from '../mount';
import './board.css';
import { post } from './post';
import { setup as setupSchema, type Setup } from './scene';
import { Start } from './start';
import { TeamView } from './team';
import { TeamList } from './teams';

function Page(): VNode | null {
  const [setup, onSetup] = useSaved<Setup>('setup', setupSchema, { byMember: false });
  useMessages(reveal, ({ isStart, open }) => {
    onSetup({ isStart, ...(open && { open }) });
    post({ type: 'revealed' });
  });
  const viewModel = useViewModel(teamPageUpdate);
  const [isListOpen, setListOpen] = useState(false);
  const { team, teams } = viewModel.parts;
  if (!teams) return null;

  const shown = setup.isStart ? undefined : team;
  const listButton = (
    <span class="list-button">
      <IconButton icon="list-unordered" label="Teams" isOn={isListOpen} onClick={() => setListOpen(!isListOpen)} />
    </span>
  );
  return (
    <div class="frame">
      <TeamList
        teams={teams}
        current={shown?.id}
        isOpen={isListOpen}
        onClose={() => setListOpen(false)}
        onNew={() => onSetup({ isStart: true })}
      />
      {shown ? (
        <TeamView key={shown.id} team={shown} viewModel={viewModel} setup={setup} onSetup={onSetup}>
          {listButton}
        </TeamView>
      ) : (
        <Start>{listButton}</Start>
      )}
    </div>
  );
}

mount(<Page />);
