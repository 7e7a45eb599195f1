// The reviewer's turn in the tour. It only looks whether the diff has each file of the plan.
import { call } from '../test/support/script.mjs';
import { JOBS, pathsOf } from './plan.mjs';

export function* reviewerTurn([{ content }]) {
  const requirements = JOBS.map((job) => {
    const missing = pathsOf(job).filter((path) => !content.includes(` b/${path}\n`));
    const evidence = missing.length > 0 ? `lacks ${missing.join(', ')}` : `has ${pathsOf(job).join(', ')}`;
    return {
      text: job.subject,
      met: missing.length === 0,
      evidence: `The scripted tour saw that the diff ${evidence}.`,
    };
  });
  yield call('submit_review', { requirements });
}
