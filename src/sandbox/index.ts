// Implements the sandbox port with `@anthropic-ai/sandbox-runtime`. Everything except this file loads on first use.
import type { Availability, SandboxedCommand, Sandboxes } from './port';
import type { SandboxSurroundings } from './surroundings';

const load = () => import('./sandboxes.lazy');

export function createSandboxes(around: SandboxSurroundings): Sandboxes {
  let tried: Promise<Availability> | undefined;
  return {
    availability({ again = false } = {}) {
      if (again || !tried) tried = load().then(({ trySandbox }) => trySandbox(around));
      return tried;
    },
    layout: async (policy) => (await load()).layoutOf(around, policy),
    open(policy) {
      let loaded: ReturnType<typeof create> | undefined;
      const create = async () => new (await load()).LastingSandbox(around, policy);
      return {
        start(command, options) {
          options.signal.throwIfAborted();
          let running: SandboxedCommand | undefined;
          loaded ??= create();
          const done = loaded.then((sandbox) => (running = sandbox.start(command, options)).done);
          return { output: () => running?.output() ?? '', done };
        },
        close: async () => (await loaded)?.close(),
      };
    },
  };
}
