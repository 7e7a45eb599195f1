import type { FromTeamPage, PageCommand } from '../../src/view-messages/team-page-requests';
import { postToHost } from '../channel';

export const post: (request: FromTeamPage) => void = postToHost;

type Target = Omit<Extract<FromTeamPage, { type: 'run' }>, 'type' | 'command'>;

/** A click handler that runs one of Muster's commands. */
export const running = (command: PageCommand, target: Target) => (): void => post({ type: 'run', command, ...target });
