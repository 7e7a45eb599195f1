// Any extension or link can run a command. An answer is accepted without confirmation only if it carries this secret,
// which Muster's own rows and buttons do. For any other caller, the user is shown a dialog.
import { randomUUID } from 'node:crypto';
import type { Target } from './command-ids';

const CLICK_TOKEN = randomUUID();

export const withClickToken = (target: Target): Target => ({ ...target, proof: CLICK_TOKEN });

export const isPressed = ({ proof }: Target): boolean => proof === CLICK_TOKEN;
