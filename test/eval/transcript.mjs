// All that a team's members were told and did, as text for a person to read.
const LINES = {
  briefing: ({ text }) => [`TOLD ${text}`],
  summary: ({ text }) => [`SUMMARY ${text}`],
  mail: ({ messages }) => messages.map(({ from, content }) => `MAIL from ${from}: ${content}`),
  reply: ({ text, calls }) => [
    ...(text ? [`SAYS ${text}`] : []),
    ...calls.map(({ name, input }) => `CALLS ${name} ${JSON.stringify(input)}`),
  ],
  result: ({ output }) => [`GETS ${output}`],
};

export const transcriptOf = ({ members }) =>
  [...members.values()]
    .map(({ name, transcript }) => [`# ${name}`, ...transcript.flatMap((entry) => LINES[entry.kind](entry))].join('\n'))
    .join('\n\n');
