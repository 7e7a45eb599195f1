import type { CommandId, Target } from '../command-ids';

export interface Question {
  /** Stays the same for as long as the same question is pending. */
  key: string;
  /** The `when` clauses in package.json match on this to choose the row's inline actions. */
  kind: string;
  icon: string;
  /** The member who asks. */
  from?: string;
  title: string;
  /** What the tree shows beside the title. */
  description?: string;
  /** A short form of `sentence`, for places with little room. */
  brief?: string;
  /** A full sentence with the cause and the next step. */
  sentence: string;
  /** What is asked for, in full. */
  quote?: string;
  /** The answers that a member offers. The first button sends one, given it as `text`. */
  choices?: string[];
  /** The first button is the usual answer. */
  buttons: { title: string; command: CommandId }[];
  target: Target;
  /** True if the user has only a short time left to answer. */
  isUrgent?: boolean;
}

export type Wording = Omit<Question, 'key' | 'target'> & { key?: string; target?: Target };
