// Role files and templates that cannot be read, and roles that are misspelt, in the Problems view.
import * as vscode from 'vscode';
import type { Environment } from '../../engine/ports/environment';
import { loadCatalog } from '../../roles/catalog';
import { misspeltRolesIn } from '../../roles/misspelt-roles';
import { placesOf } from '../../roles/places';
import { messageOf } from '../../team/model/refusal';
import { isInside } from '../../workspace/paths';
import { throttle } from './throttle';

export function registerRoleProblems({ workspace: real, log }: Environment): vscode.Disposable {
  // Problems and watchers go by the path that the editor knows, which may lead through a link.
  const workspace = { ...real, root: vscode.workspace.workspaceFolders?.[0]?.uri.fsPath ?? '' };
  const diagnostics = vscode.languages.createDiagnosticCollection('muster');

  async function show(): Promise<void> {
    const catalog = await loadCatalog(workspace);
    const entry = (
      { path, line }: { path: string; line: number },
      text: string,
      severity?: vscode.DiagnosticSeverity,
    ) => {
      const range = new vscode.Range(line - 1, 0, line - 1, Number.MAX_SAFE_INTEGER);
      return [vscode.Uri.file(path), [new vscode.Diagnostic(range, text, severity)]] satisfies [unknown, unknown];
    };
    diagnostics.clear();
    diagnostics.set([
      ...catalog.problems.map((problem) => entry(problem, `Muster cannot use this: ${problem.cause}`)),
      ...misspeltRolesIn(catalog).map((slip) => entry(slip, slip.cause, vscode.DiagnosticSeverity.Warning)),
    ]);
  }
  let showing = Promise.resolve();
  const refresh = throttle(200, () => {
    showing = showing.then(show).catch((error: unknown) => log.warn(messageOf(error)));
  });
  refresh();

  const places = placesOf(workspace);
  // A folder that is moved or deleted is reported alone, without its files.
  const onChange = ({ fsPath }: vscode.Uri): void => {
    if (places.some(({ path }) => isInside(path, fsPath) || isInside(fsPath, path))) refresh();
  };
  const patterns = [
    ...(workspace.root ? [new vscode.RelativePattern(workspace.root, '{.*,.*/**}')] : []),
    ...places
      .filter(({ file }) => file.startsWith('~'))
      .map(({ path, format }) => new vscode.RelativePattern(path, format === 'pi-teams' ? '*' : '**')),
  ];
  const watchers = patterns.map((pattern) => vscode.workspace.createFileSystemWatcher(pattern));
  for (const watcher of watchers)
    for (const event of [watcher.onDidCreate, watcher.onDidChange, watcher.onDidDelete]) event(onChange);
  return vscode.Disposable.from(diagnostics, ...watchers);
}
