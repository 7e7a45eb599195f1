// The library that starts programs on every system, which loads when an agent is first checked.
export { default as spawn } from 'cross-spawn';
