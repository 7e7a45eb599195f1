// Times in sentences, in this machine's time zone.

/** As in "14:05:09". */
export const clockText = (at: number): string => new Date(at).toTimeString().slice(0, 8);

/** As in "Mar 3, 14:05", for a sentence that may be read on another day. */
export const dayAndTimeText = (at: number): string =>
  `${new Date(at).toLocaleDateString('en-US', { month: 'short', day: 'numeric' })}, ${clockText(at).slice(0, 5)}`;
