// One measurement, in a process of its own. It is bundled with the engine's source, and prints its result as JSON.
import { measureGoal, measurePrompt } from './goal.mjs';
import { writeMailHistory, writeWorkHistory } from './histories.mjs';
import { measureApply, measureLargeApply, measureTask } from './merging.mjs';
import { measureOpening, measureParsing } from './opening.mjs';
import { writeLargeFileRepository, writeRepository } from './repositories.mjs';
import { measureSearch } from './searching.mjs';
import { measureSend, measureThroughput, measureWake } from './sending.mjs';

const steps = {
  writeMailHistory,
  writeWorkHistory,
  measureSend,
  measureThroughput,
  measureWake,
  measureParsing,
  measureOpening,
  measureGoal,
  measurePrompt,
  writeRepository,
  writeLargeFileRepository,
  measureTask,
  measureSearch,
  measureApply,
  measureLargeApply,
};

const [name, input] = process.argv.slice(2);
void Promise.resolve(steps[name](JSON.parse(input))).then((result) => console.log(JSON.stringify(result ?? null)));
