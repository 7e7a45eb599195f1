import type { FromBoard } from '../../src/view-messages/board';
import { postToHost } from '../channel';

export const post: (request: FromBoard) => void = postToHost;
