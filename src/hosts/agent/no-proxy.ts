// An agent sends every request to the user's proxy unless it is told otherwise, and a proxy cannot reach the gateway.

const LOOPBACK = ['127.0.0.1', 'localhost'];

/**
 * Adds loopback to the proxy's exceptions. Programs differ on which spelling of the variable they read, so both are
 * set. If there is no proxy, `env` is unchanged, because on macOS and Windows a lone NO_PROXY makes Python ignore the
 * system's proxy.
 */
export function withDirectLoopback(env: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  const valuesOf = (name: RegExp): string[] =>
    Object.entries(env).flatMap(([key, value]) => (value && name.test(key) ? [value] : []));
  if (valuesOf(/^(https?|all)_proxy$/i).length === 0) return env;
  const given = valuesOf(/^no_proxy$/i).flatMap((list) => list.split(/[\s,]+/).filter(Boolean));
  // Many programs take the star only if it stands alone.
  const exceptions = given.includes('*') ? '*' : [...new Set([...given, ...LOOPBACK])].join(',');
  return { ...env, NO_PROXY: exceptions, no_proxy: exceptions };
}
