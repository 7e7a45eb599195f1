import type { FromInbox } from '../../src/view-messages/inbox';
import { postToHost } from '../channel';

export const post: (request: FromInbox) => void = postToHost;
