// What is needed only once a check has run.
export { weakenedTests } from '../../../git/weakening';
export { readTestResults } from '../../../test-results';
export { CommandChain } from './command-chain';
export { compareRuns, couldNotStart } from './compare-runs';
export { staleLockfiles } from './stale-lockfiles';
