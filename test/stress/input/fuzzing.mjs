// A case is a run of random inputs to one parser, or one flood: a piece of syntax repeated up to the longest input.
import fc from 'fast-check';
import { Refusal } from '../../../src/team/model/refusal';
import { WorkspaceError } from '../../../src/workspace/workspace';
import { modelInfo, openEngine } from '../../support/engine.mjs';
import { capped } from './caps.mjs';
import { PARSERS } from './parsers.mjs';

const RUNS = 10;
const INPUTS_A_RUN = 300;
const EVERYWHERE = [' ', '\n', 'a'];
const ODD = ['\0', '\ufeff', '\u2028', '\ud83d', '😀', 'é', '__proto__', 'constructor'];

async function attempt({ check }, text, env) {
  try {
    await check(text, env);
  } catch (error) {
    if (!(error instanceof Refusal || error instanceof WorkspaceError)) throw error;
  }
}

const environmentOf = async (folders) =>
  (await openEngine({ ...folders, models: [modelInfo('test/large-4.1')] })).teams.env;

/** Pieces in any order, or a sample with some of its text replaced by pieces. */
function inputsOf({ samples, pieces }) {
  const soup = (maxLength) => fc.string({ unit: fc.constantFrom(...pieces, ...EVERYWHERE, ...ODD), maxLength });
  const edit = (text, [at, length, added]) => [...text].toSpliced(at % (text.length + 1), length, added).join('');
  const edits = fc.array(fc.tuple(fc.noBias(fc.nat(1000)), fc.nat(5), soup(3)), { maxLength: 4 });
  const edited = fc
    .tuple(fc.constantFrom(...samples), edits)
    .map(([sample, all]) => all.reduce(edit, sample.replaceAll('¤', '')));
  return fc.oneof(soup(30), edited, edited);
}

const randomRun =
  (name, parser) =>
  async ({ seed, folders, count }) => {
    const env = await environmentOf(folders);
    const property = fc.asyncProperty(inputsOf(parser), (text) => capped(name, () => attempt(parser, text, env)));
    await fc.assert(property, { seed, numRuns: INPUTS_A_RUN });
    count({ 'random inputs': INPUTS_A_RUN });
  };

const flood =
  (name, parser, [before, after], piece) =>
  async ({ folders, count }) => {
    const env = await environmentOf(folders);
    const text = before + piece.repeat((parser.longest - before.length - after.length) / piece.length) + after;
    await capped(`a flood of ${JSON.stringify(piece)} after ${JSON.stringify(before)} in ${name}`, () =>
      attempt(parser, text, env),
    );
    count({ floods: 1 });
  };

function placesIn(sample) {
  const parts = sample.split('¤');
  return parts.slice(1).map((_, at) => [parts.slice(0, at + 1).join(''), parts.slice(at + 1).join('')]);
}

export function listCases() {
  const parsers = Object.entries(PARSERS);
  const runs = Array.from({ length: RUNS }, () => parsers.map(([name, parser]) => randomRun(name, parser)));
  const floods = parsers.flatMap(([name, parser]) =>
    parser.samples
      .flatMap(placesIn)
      .map((place) => [...parser.pieces, ...EVERYWHERE].map((piece) => flood(name, parser, place, piece))),
  );
  return [...runs, ...floods].flat();
}
