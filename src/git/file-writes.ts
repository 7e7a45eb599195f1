// Changing a work tree's files from one tree to another, so that each is wholly old or wholly new at every moment.
// Call `stageWrite`, record the intent in the journal, then call `finishWrite`. After a restart, call `finishWrite` again.
export { finishWrite, type WriteResult } from './finish-write';
export { FilesEdited, FilesInTheWay, stageWrite, type Staged, type Write } from './stage-write';
