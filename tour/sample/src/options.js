export function parseOptions(args) {
  const options = { files: [] };
  for (const arg of args) {
    if (arg.startsWith('--')) throw new Error(`Unknown option ${arg}`);
    else options.files.push(arg);
  }
  return options;
}
