// `muster stop`.
import { takeOver } from '../../app/user-actions/storage';
import { shutDownTeam } from '../../app/user-actions/teams';
import { shutdownWarning } from '../../presentation/notices';
import { oneLine } from '../../presentation/plain';
import { paragraphs } from '../../team/model/text';
import { nextSteps } from '../ending';
import { confirm, hasTerminal } from '../prompts';
import { chosenTeam, type Session } from '../session';

/** Without a terminal it does not ask: all work is kept, and a script must be able to stop what it has started. */
export async function stop(session: Session): Promise<undefined> {
  const { muster, options, output } = session;
  const found = await chosenTeam(session, { isLive: true });
  const name = oneLine(found.state.name);
  const json = { type: 'stopped', team: found.id, notices: [] };
  if (found.state.archived) {
    output.print({ json, text: `${name} is shut down already.` });
    return;
  }
  const { text, hasLooseEnds } = shutdownWarning(found.state);
  if (hasLooseEnds && hasTerminal() && !options.yes) await confirm(text, `Shut down ${name}?`);
  const team = await takeOver(muster, found);
  const notices = await shutDownTeam(muster, team);
  await team.integration.hooksFinished();
  output.print({
    json: { ...json, notices },
    text: paragraphs(`${name} is shut down.`, ...notices, nextSteps(session, team)),
  });
}
