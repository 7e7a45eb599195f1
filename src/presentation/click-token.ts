// Any extension can run a command, and so can a link. An answer counts by itself only if it comes from one of Muster's
// own rows or buttons, which carry this secret. Any other caller gets a dialog for the user.
import { randomUUID } from 'node:crypto';
import type { Target } from './command-ids';

const CLICK_TOKEN = randomUUID();

export const withClickToken = (target: Target): Target => ({ ...target, proof: CLICK_TOKEN });

export const isPressed = ({ proof }: Target): boolean => proof === CLICK_TOKEN;
