/** Something is amiss in the last batch, as a crash leaves it. The records before `line` are whole. */
export interface TornTail {
  kind: 'torn';
  file: string;
  line: number;
}

/** Something is amiss in data that was synced. The records before `line` are whole; nothing may be appended. */
export interface Damage {
  kind: 'damaged';
  file: string;
  line: number;
  cause: string;
}

/** A later release wrote this journal. It is neither read nor touched. */
export interface Newer {
  kind: 'newer';
  file: string;
  format: number;
}

export type Ending = { kind: 'clean' } | TornTail | Damage | Newer;
