// Splits a check of the form `a && b`, so that tests that were already failing in `a` do not keep `b` from running.

const QUOTED = /\\.|'[^']*'|"(?:[^"\\]|\\.)*"/gs;
/** If the line has any of this syntax, an `&&` in it might not separate two whole commands. */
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

  /**
   * The command line to run next. Commands that succeeded run again without output, since a later command may depend on
   * their `cd`.
   */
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

  /** Reads from `report` which command failed, and leaves it out from now on. Returns whether any command is left. */
  skipFailed(report: string): boolean {
    const number = STOPPED.exec(report)?.[1];
    if (number !== undefined) this.failed.push(Number(number) - 1);
    return number !== undefined;
  }
}
