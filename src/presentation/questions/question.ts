import type { CommandId, Target } from '../command-ids';

export interface Question {
  /** The same for as long as the same thing waits. */
  key: string;
  /** Names the row's inline actions in the manifest. */
  kind: string;
  icon: string;
  /** The member who asks. */
  from?: string;
  title: string;
  /** What the tree shows beside the title. */
  description?: string;
  /** The start of the sentence, where there is room for no more. */
  brief?: string;
  /** A full sentence with the cause and the next step. */
  sentence: string;
  /** What is asked for, in full. */
  quote?: string;
  /** The answers that a member offers. The first button sends one, given it as `text`. */
  choices?: string[];
  /** The first is the usual answer. */
  buttons: { title: string; command: CommandId }[];
  target: Target;
  /** The chance to answer it will soon be gone. */
  isUrgent?: boolean;
}

export type Wording = Omit<Question, 'key' | 'target'> & { key?: string; target?: Target };
