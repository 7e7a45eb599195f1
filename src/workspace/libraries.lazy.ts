// The code that needs a library for globs or diffs. It loads when a member first lists or edits files.
export { default as picomatch } from 'picomatch';
export { showable } from './changed-lines';
