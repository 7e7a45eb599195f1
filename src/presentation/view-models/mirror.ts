import type { List, Stretch, Update } from '../../view-messages/page';

/** All that a page is to show. */
export interface ViewModel<Parts, Row> {
  parts: Parts;
  rows: Iterable<[key: string, row: Row]>;
}

/** Remembers what a page has been sent, so that an update contains only what has changed. */
export class Mirror<Parts extends object, Row> {
  private readonly parts = new Map<string, string>();
  private rows = new Map<string, string>();

  update(viewModel: ViewModel<Parts, Row>): Update<Parts, Row> | undefined {
    const isWhole = this.parts.size === 0;
    const parts: Partial<Parts> = {};
    for (const name in viewModel.parts) {
      const json = JSON.stringify(viewModel.parts[name]);
      if (json !== this.parts.get(name)) parts[name] = viewModel.parts[name];
      this.parts.set(name, json);
    }

    const held = this.rows;
    const rows: Update<Parts, Row>['rows'] = [];
    this.rows = new Map();
    for (const [key, row] of viewModel.rows) {
      const json = JSON.stringify(row);
      if (json !== held.get(key)) rows.push([key, row]);
      this.rows.set(key, json);
    }
    for (const key of held.keys()) if (!this.rows.has(key)) rows.push([key, null]);
    return rows.length + Object.keys(parts).length > 0 ? { type: 'update', isWhole, parts, rows } : undefined;
  }
}

/** A list opens scrolled to its end, so a page gets this many of the last rows until it asks for a range. */
const OPENING_ROWS = 25;

export function rowsOf<Row>(
  { id, count }: List,
  wanted: Stretch | undefined,
  rowAt: (index: number, isUnfolded: boolean) => Row,
): [string, Row][] {
  const opening: Stretch = { list: id, from: Math.max(0, count - OPENING_ROWS), to: count, unfolded: [] };
  const { from, to, unfolded } = wanted?.list === id ? wanted : opening;
  return Array.from({ length: Math.min(to, count) - from }, (_, at) => [
    String(from + at),
    rowAt(from + at, unfolded.includes(from + at)),
  ]);
}
