/** The last batch is incomplete or corrupt, as after a crash. The records before `line` are intact. */
export interface TornTail {
  kind: 'torn';
  file: string;
  line: number;
}

/** Data that had been synced is corrupt or missing. The records before `line` are intact. Nothing may be appended. */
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
