/** What the scripted model server says that each request has used. `input` includes the `cached` tokens. */
export const USAGE = { input: 1000, cached: 600, output: 50 };
