// A check of the form `a && b`, where tests that fail already in `a` must not keep `b` from running.

const QUOTED = /\\.|'[^']*'|"(?:[^"\\]|\\.)*"/gs;
/** With any of these, an `&&` may not be one between two whole commands. */
const OTHER_GRAMMAR = /[;\n(){}`#]|\|\||\[\[|<</;
const STOPPED = /\[The check stopped after command (\d+) of \d+\.\]\n.*$/;

/** Gives the whole line as one command if it is anything but a plain chain. */
function commandsOf(line: string): string[] {
  const bare = line.replace(QUOTED, (text) => '_'.repeat(text.length));
  if (OTHER_GRAMMAR.test(bare)) return [line];
  const ends = [...bare.matchAll(/&&/g)].map(({ index }) => index);
  return [0, ...ends.map((end) => end + '&&'.length)].map((start, at) => line.slice(start, ends[at]).trim());
}

export class CommandChain {
  private readonly commands: string[];
  /** The positions of the commands that have failed and are left out, in order. */
  private readonly failed: number[] = [];

  constructor(line: string) {
    this.commands = commandsOf(line.trim());
  }

  /** What to run next. Commands that have succeeded run again in silence, since a later one may need their `cd`. */
  get line(): string {
    const { commands, failed } = this;
    const parts = commands.map((command, at) => {
      if (at < (failed.at(-1) ?? 0)) return `{ ${command}; } >/dev/null`;
      if (at === commands.length - 1) return command;
      const note = `[The check stopped after command ${at + 1} of ${commands.length}.]`;
      return `{ ${command} || { code=$?; echo '${note}'; exit $code; }; }`;
    });
    return parts.filter((_, at) => !failed.includes(at)).join(' && ');
  }

  /** Leaves out the command at which `line` has stopped, going by its report. Gives whether any is left to run. */
  skipFailed(report: string): boolean {
    const number = STOPPED.exec(report)?.[1];
    if (number !== undefined) this.failed.push(Number(number) - 1);
    return number !== undefined;
  }
}
