// What mail costs, on a team with a long history. Times are in milliseconds.
import { join } from 'node:path';
import { lastLineIn, openBareFile } from './bare.mjs';
import { createCrew, sender, storeMail } from './crew.mjs';
import { inTurn, median, timed } from './timing.mjs';
import { inWindow } from './window.mjs';

const FEW = 100;
const BLOCKS = 100;
const CALLERS = 64;
const SENDS_A_CALLER = 40;
const BURSTS = 25;
const WAKES = 320;

/** `use` gets the stored team's engine, a bare file beside it, and the bytes that one send has written. */
const besideBareFile = ({ scratch, storage, answer }, use) =>
  inWindow({ scratch, storage, answer }, async (engine) => {
    await sender(engine.callTool)();
    const bare = await openBareFile(join(engine.root, 'bare'));
    return use(engine, bare, await lastLineIn(storage)).finally(bare.close);
  });

/** Each block takes a new short team, so that it never holds more than twice `FEW` messages. */
export const measureSend = ({ scratch, storage }) =>
  besideBareFile({ scratch, storage }, async ({ callTool }, file, line) => {
    const trials = { bare: timed(() => file.appendAndSync(line)), long: timed(sender(callTool)) };
    const blocks = [];
    while (blocks.length < BLOCKS) {
      await inWindow({ scratch }, async (short) => {
        await createCrew(short.callTool);
        await storeMail(short.callTool, FEW);
        blocks.push(await inTurn(FEW, { ...trials, short: timed(sender(short.callTool)) }));
      });
    }
    const medianOf = (name) => median(blocks.flatMap((block) => block[name]));
    return { bare: medianOf('bare'), long: medianOf('long'), short: medianOf('short') };
  });

/** Gives sends a second. Each caller waits for one send before it makes the next. */
export const measureThroughput = (places) =>
  besideBareFile(places, async ({ callTool }, file, line) => {
    async function keepSending(send) {
      for (let sent = 0; sent < SENDS_A_CALLER; sent++) await send();
    }
    const burst = (send) => timed(() => Promise.all(Array.from({ length: CALLERS }, () => keepSending(send))));
    const times = await inTurn(BURSTS, { bare: burst(() => file.groupCommit(line)), muster: burst(sender(callTool)) });
    const rateOf = (bursts) => (CALLERS * SENDS_A_CALLER * 1000) / median(bursts);
    return { bare: rateOf(times.bare), muster: rateOf(times.muster) };
  });

export function measureWake(places) {
  let askedAt;
  function answer() {
    askedAt ??= performance.now();
    return 'Done.';
  }
  return besideBareFile({ ...places, answer }, async ({ callTool, teams: { current: team } }, file, line) => {
    const send = sender(callTool, 'wakeup');
    async function wake() {
      askedAt = undefined;
      const start = performance.now();
      await send();
      await team.until(() => team.state.working.size === 0);
      if (askedAt === undefined) throw new Error('A wakeup brought no request.');
      return askedAt - start;
    }
    const times = await inTurn(WAKES, { bare: timed(() => file.appendAndSync(line)), wake });
    return { bare: median(times.bare), wake: median(times.wake) };
  });
}
