// An extension that leads a Muster team with code, and gives its members a tool. Their findings appear in Problems.
import * as vscode from 'vscode';

const ANGLES = { correctness: 'bugs and unhandled input', clarity: 'names and structure that mislead' };

export function activate({ subscriptions }) {
  /** @type {import('../../src/api/muster').MusterApi} */
  const muster = vscode.extensions.getExtension('muster.muster').exports;
  const problems = vscode.languages.createDiagnosticCollection('Review Panel');
  /** The file that each of this extension's teams is reviewing, by team id. */
  const reviews = new Map();

  const flagLine = {
    name: 'flag_line',
    description: 'Shows a finding to the user, on a line of the file under review.',
    inputSchema: {
      type: 'object',
      properties: { line: { type: 'integer', minimum: 1 }, finding: { type: 'string' } },
      required: ['line', 'finding'],
    },
    readOnly: true,
    offeredTo: ({ team }) => reviews.has(team),
    run({ line, finding }, { team, member }) {
      const file = reviews.get(team);
      const problem = new vscode.Diagnostic(
        new vscode.Range(line - 1, 0, line, 0),
        finding,
        vscode.DiagnosticSeverity.Warning,
      );
      problems.set(file, [...problems.get(file), Object.assign(problem, { source: member })]);
      return 'Flagged.';
    },
  };

  async function review(file = vscode.window.activeTextEditor?.document.uri) {
    if (!file) throw new Error('Open the file to review first.');
    const path = vscode.workspace.asRelativePath(file, false);
    const members = Object.keys(ANGLES).map((name) => ({ name, role: 'reviewer', readOnly: true }));
    const team = await muster.createTeam({ name: `Review of ${path}`, members });
    reviews.set(team.id, file);
    problems.set(file, []);
    try {
      const tasks = [];
      for (const [name, angle] of Object.entries(ANGLES)) {
        tasks.push(await team.assign(name, `Review ${path} for ${angle}. Report each finding with flag_line.`));
      }
      await team.waitAll();
      const verdicts = await Promise.all(
        tasks.map(async ({ id }) => (await team.tasks.get(id)).result ?? 'Unfinished.'),
      );
      void vscode.window.showInformationMessage(
        `The review is done. Findings in Problems: ${problems.get(file).length}.`,
      );
      return verdicts;
    } finally {
      reviews.delete(team.id);
      await team.dissolve();
    }
  }

  subscriptions.push(
    problems,
    muster.registerMemberTools([flagLine]),
    vscode.commands.registerCommand('reviewPanel.review', review),
  );
}
