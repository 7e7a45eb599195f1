// Inside pi: reports what the user types, and holds the turn that it starts until the member's folder is ready.
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { MAX_TYPED_LENGTH } from '../../team/members/typed-prompts';
import type { Pi } from './extension-api';
import type { Link } from './link';
import type { Admission } from './messages';

const BRIEFING_TYPE = 'muster-briefing';

/** Returns `undefined` if the window is unreachable. pi then continues with the folder as it is. */
function admissionOf(link: Link, id: string): Promise<Admission | undefined> {
  return new Promise((resolve) => {
    function end(admission?: Admission): void {
      link.off('admitted', onAdmitted).off('lost', giveUp);
      resolve(admission);
    }
    function giveUp(): void {
      link.state.typed = link.state.typed?.map((typed) => ({ ...typed, isHeld: false }));
      end();
    }
    function onAdmitted(admission: Admission): void {
      if (admission.id === id) end(admission);
    }
    link.on('admitted', onAdmitted).on('lost', giveUp);
  });
}

/** Call this before registering anything else that reports a turn. */
export function reportPrompts(pi: Pi, link: Link): void {
  /** What has been submitted, by the user or by an extension, and is not in the conversation yet. */
  let inputs: { text: string; source: string }[] = [];
  /** Set when a run has begun and its prompt is about to enter the conversation. */
  let opening: { admitted?: Promise<Admission | undefined> } | undefined;

  /**
   * Reports the prompt and returns its id, if the user typed it. A skill or a template may have changed the text by
   * now.
   */
  function report(entered: string, isHeld: boolean): string | undefined {
    const input = inputs.find(({ text }) => text === entered) ?? inputs.at(-1);
    inputs = inputs.filter((other) => other !== input);
    if (input?.source !== 'interactive') return undefined;
    const typed = { id: randomUUID(), text: input.text.slice(0, MAX_TYPED_LENGTH), isHeld };
    link.report({ inTurn: true, typed: [...(link.state.typed ?? []), typed] });
    return typed.id;
  }

  pi.on('input', ({ text, source }) => void inputs.push({ text, source }));
  pi.on('before_agent_start', ({ prompt }) => {
    if (prompt === undefined) return;
    const id = report(prompt, true);
    opening = { admitted: id === undefined ? undefined : admissionOf(link, id) };
  });
  // Here the prompt is on the screen, and the first request has not gone out.
  pi.on('message_end', async ({ message }, { ui, signal }) => {
    if (message.role !== 'user') return;
    const { content } = message;
    const opened = opening;
    opening = undefined;
    if (!opened) {
      report(typeof content === 'string' ? content : content.map(({ text = '' }) => text).join(''), false);
      return;
    }
    if (!opened.admitted || signal?.aborted) return;
    ui.setWorkingMessage('Muster is bringing this folder up to date');
    const escaped = signal ? [once(signal, 'abort').then(() => undefined)] : [];
    const briefing = (await Promise.race([opened.admitted, ...escaped]))?.briefing;
    ui.setWorkingMessage();
    if (briefing === undefined) return;
    pi.sendMessage(
      { customType: BRIEFING_TYPE, content: briefing, display: false },
      { triggerTurn: true, deliverAs: 'steer' },
    );
  });
  pi.on('agent_settled', () => {
    inputs = [];
    opening = undefined;
  });
}
