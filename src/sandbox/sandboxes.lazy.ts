export { trySandbox } from './availability';
export { LastingSandbox } from './lasting-sandbox';
export { layoutOf } from './layout';
