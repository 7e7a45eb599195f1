// A terminal screen with a log that scrolls, and below it a few live lines that end in the user's input.
import { clearScreenDown, createInterface, cursorTo, moveCursor, type Interface } from 'node:readline';
import { PassThrough, Writable } from 'node:stream';

/** Stands for a pasted line break, so that a paste is one message and is sent only by Enter. */
const LINE_BREAK = '⏎';
const PROMPT = '› ';

export class Console {
  private readonly input = new PassThrough();
  private readonly output: Writable & { columns: number };
  private readonly editor: Interface;
  private rowsAtEnter = 0;

  constructor(
    write: (data: string) => void,
    handlers: { onLine(line: string): void; onInterrupt(): void; onClose(): void },
  ) {
    const sink = new Writable({
      write(chunk: Buffer, _encoding, done) {
        write(chunk.toString().replace(/\r?\n/g, '\r\n'));
        done();
      },
    });
    this.output = Object.assign(sink, { columns: 80 });
    this.editor = createInterface({ input: this.input, output: this.output, terminal: true, prompt: PROMPT });
    this.editor.on('SIGINT', () => handlers.onInterrupt());
    // Without a listener, readline would suspend the whole extension host on Ctrl+Z.
    this.editor.on('SIGTSTP', () => undefined);
    this.editor.on('close', () => handlers.onClose());
    this.editor.on('line', (line) => {
      this.erase(this.rowsAtEnter + 1);
      this.editor.prompt();
      if (line.trim()) handlers.onLine(line.replaceAll(LINE_BREAK, '\n'));
    });
  }

  type(data: string): void {
    const [, text = '', enter = ''] = /^([^]*?)(\r?)$/.exec(data) ?? [];
    this.input.write(text.replace(/\r\n?|\n/g, LINE_BREAK));
    if (!enter) return;
    this.editor.write(null, { ctrl: true, name: 'e' });
    this.rowsAtEnter = this.editor.getCursorPos().rows;
    this.input.write(enter);
  }

  resize(columns: number): void {
    this.output.columns = columns;
    this.output.emit('resize');
  }

  /** Adds `log` above the live lines, and replaces those. What the user has typed so far stays. */
  show(log: string[], live: string[]): void {
    if (log.length > 0) {
      const { rows } = this.editor.getCursorPos();
      this.erase(rows);
      // readline starts its redraw by moving up as many rows as the prompt had.
      this.output.write(`${log.join('\n')}\n${'\n'.repeat(rows)}`);
    }
    this.editor.setPrompt([...live, PROMPT].join('\n'));
    this.editor.prompt(true);
  }

  close(): void {
    this.editor.close();
  }

  private erase(rowsAbove: number): void {
    moveCursor(this.output, 0, -rowsAbove);
    cursorTo(this.output, 0);
    clearScreenDown(this.output);
  }
}
