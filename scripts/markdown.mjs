// Markdown for the generated pages of docs/reference.

export const code = (text) => `\`${text}\``;

const row = (cells) => `| ${cells.map((cell) => cell.replaceAll('|', '\\|')).join(' | ')} |`;

export const table = (header, rows) => [header, header.map(() => '---'), ...rows].map(row).join('\n');
