export function formatTable(rows) {
  return rows.map(({ file, lines, words, characters }) => [lines, words, characters, file].join('\t')).join('\n');
}
