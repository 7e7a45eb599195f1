export { finish } from './finish-write';
export { stage } from './stage-write';
