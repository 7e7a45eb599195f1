// Works out what the sandbox blocked when a command failed. The system does not report that, so it is read from the
// command's output.
import { existsSync } from 'node:fs';
import { dirname, relative, resolve } from 'node:path';
import { system } from '../platform/traits';
import { isInside } from '../workspace/paths';
import type { Blocked, Layout } from './port';

const MAX_OF_A_KIND = 5;

const WRITE_REFUSED = /read-only file system|EROFS/i;
/** macOS reports this error for everything that its sandbox refuses. */
const NOT_PERMITTED = /operation not permitted|EPERM/i;
const READ_REFUSED = /no such file|ENOENT|permission denied|EACCES/i;
const CONNECTION_REFUSED = /ECONNREFUSED|connection refused|(could ?n.t|failed to) connect/i;
const LOCAL_PORT = /(?:localhost|127\.0\.0\.1|::1)\W{0,4}(?:\([\w.:]+\), )?(?:port[ =])?(\d{2,5})\b/gi;
const SOCKET = /docker daemon|\.sock\b|\.pipe\b|\.s\.PGSQL|unix:\/\/|listen EPERM/i;
const SOCKET_PATH = /\/[\w./-]+\.(sock|s\.PGSQL\.\d+)/;
/** Python's error names no path, but an earlier line shows that it was opening a socket. */
const PYTHONS_SOCKET = /AF_UNIX|_socket\.socket\.__init__/;
const ANY_SOCKET = 'a Unix socket';
const LOGIN_REFUSED =
  /\bE40[13]\b|(HTTP\S*|status|error|code|got)\W+401\b|unauthori[sz]ed|ENEEDAUTH|authentication (is )?(required|failed)/i;
const REGISTRY_VARIABLE = /^(NPM|NODE_AUTH|YARN|PNPM|BUN|PIP|UV|POETRY|CARGO_REGISTR)/i;
const REGISTRY_FILE = /(npmrc|yarnrc(\.yml)?|pip\.conf|uv\.toml|netrc|credentials\.toml|settings\.xml)$/;
/** A path that is in quotes, or that starts with a slash. */
const PATH = /['"‘`]([^'"’`\n]+)['"’`]|(?<=^|[\s=(])(\/[^\s:'",)]+)/g;
/** A path in a shell's error, which has no quotes even if it contains spaces. */
const BARE_TARGET = /(?:^|: )(?:[a-z ]+ (?=\/))?([^:'"‘’`]+): read-only/i;

export interface Circumstances {
  layout: Layout;
  cwd: string;
  home: string;
  /** The variables that the command did not get. */
  withheld: string[];
  /** The ports on which the command was meant to start its own servers. */
  ownPorts: number[];
}

/**
 * Finds the nearest existing parent of `path`, because only a path that exists can be made writable. It stops before it
 * reaches a folder as broad as the home folder.
 */
function nearestPlace(path: string, home: string): string {
  const parent = dirname(path);
  const isTooWide = isInside(parent, home) || dirname(parent) === '/';
  return existsSync(path) || isTooWide ? path : nearestPlace(parent, home);
}

export function blockedIn(command: string, output: string, around: Circumstances): Blocked[] {
  const { layout, cwd, home, withheld, ownPorts } = around;
  const lines = output.split('\n').map((line) => line.slice(0, 1000));
  const matching = (...patterns: RegExp[]): string[] => lines.filter((line) => patterns.some((one) => one.test(line)));
  const pathsIn = (some: string[]): string[] =>
    some.flatMap((line) => [...line.matchAll(PATH)].map(([, quoted, bare]) => resolve(cwd, quoted ?? bare ?? '')));
  const isUnder = (places: string[], path: string): boolean => places.some((place) => isInside(place, path));
  const short = (path: string): string => (isInside(home, path) ? `~/${relative(home, path)}` : path);

  function writeTarget(line: string): string[] {
    const named = BARE_TARGET.exec(line)?.[1] ?? pathsIn([line]).at(-1);
    const path = named && resolve(cwd, named);
    if (!path || isUnder(layout.write, path)) return [];
    const place = nearestPlace(path, home);
    const isNewFolder = !existsSync(place) && (place !== path || /mkdir|directory/i.test(line));
    return [short(place) + (isNewFolder ? '/' : '')];
  }

  const sockets = matching(NOT_PERMITTED, CONNECTION_REFUSED, /permission denied|cannot connect/i).filter((line) =>
    SOCKET.test(line),
  );
  const writes = system.sandbox === 'seatbelt' ? matching(NOT_PERMITTED) : matching(WRITE_REFUSED);
  const unread = pathsIn(matching(READ_REFUSED, NOT_PERMITTED));
  const hides = (place: string, path: string): boolean =>
    isInside(place, path) &&
    ![...layout.write, ...layout.readable].some((one) => isInside(place, one) && isInside(one, path));
  const needsLogin = LOGIN_REFUSED.test(output);
  const words = new Set(`${command}\n${output}`.split(/\W+/));
  const found: Record<Blocked['kind'], string[]> = {
    write: writes.flatMap(writeTarget),
    read: layout.hidden
      .filter((place) => unread.some((path) => hides(place, path)) || (needsLogin && REGISTRY_FILE.test(place)))
      .map(short),
    hosts: matching(CONNECTION_REFUSED)
      .flatMap((line) => [...line.matchAll(LOCAL_PORT)].map(([, port]) => Number(port)))
      .filter((port) => port < 2 ** 16 && !ownPorts.includes(port))
      .map((port) => `localhost:${port}`),
    variables: withheld.filter((name) => words.has(name) || (needsLogin && REGISTRY_VARIABLE.test(name))),
    socket: [
      ...sockets.map((line) => SOCKET_PATH.exec(line)?.[0].replace(/^\/+/, '/') ?? ANY_SOCKET),
      ...(PYTHONS_SOCKET.test(output) && NOT_PERMITTED.test(output) ? [ANY_SOCKET] : []),
    ],
  };
  const kinds = ['write', 'read', 'hosts', 'variables', 'socket'] as const;
  return kinds.flatMap((kind) => [...new Set(found[kind])].slice(0, MAX_OF_A_KIND).map((target) => ({ kind, target })));
}

const WORDS: Record<Blocked['kind'], (target: string) => string> = {
  write: (path) => `writing to ${path}`,
  read: (path) => `reading ${path}, which may hold keys`,
  hosts: (host) =>
    host.startsWith('localhost:') ? `${host}, where only servers that you started can be reached` : `the host ${host}`,
  variables: (name) => `the variable ${name}, which looks like a secret`,
  socket: (path) => (path === ANY_SOCKET ? path : `the Unix socket ${path}`),
};

const WITHOUT_SOCKETS =
  " No Unix socket works in it, not even between your own processes. Use a port on localhost, `node --import tsx` for `tsx`, or the start method spawn for Python's forkserver.";

/** A last line for the command's report. */
export function describeBlocked(blocked: Blocked[]): string {
  const advice = blocked.some(({ kind }) => kind === 'socket') ? WITHOUT_SOCKETS : '';
  return `[The sandbox blocked ${blocked.map(({ kind, target }) => WORDS[kind](target)).join('; ')}.${advice}]`;
}
