// The command's settings files. They use the editor's setting names and its format, JSON with comments, so one file can
// serve both.
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { parse, printParseErrorCode, type ParseError } from 'jsonc-parser';
import * as z from 'zod';
import { userSettingsPath } from '../platform/folders';
import { messageOf } from '../team/model/refusal';
import { ignoreMissing } from '../workspace/workspace';
import { UsageError } from './exit-codes';

const jsonObject = z.record(z.string(), z.unknown());

export interface SettingsFile {
  path: string;
  content: Record<string, unknown>;
}

function parseSettings(path: string, text: string): SettingsFile {
  if (text.includes('\0')) throw new UsageError(`${path} is not UTF-8 text. Save it as UTF-8.`);
  const errors: ParseError[] = [];
  const value: unknown = parse(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  const [first] = errors;
  if (first) {
    const line = text.slice(0, first.offset).split(/\r\n?|\n/).length;
    const cause = printParseErrorCode(first.error).replace(/(?<=.)[A-Z]/g, ' $&');
    throw new UsageError(`${path} is not valid JSON at line ${line}: ${cause.toLowerCase()}.`);
  }
  const content = jsonObject.safeParse(value === undefined ? {} : value).data;
  if (!content) throw new UsageError(`${path} must hold one object, such as { "muster.check": "npm test" }.`);
  return { path, content };
}

async function readText(path: string, { isRequired }: { isRequired: boolean }): Promise<string> {
  try {
    return new TextDecoder().decode(await (isRequired ? readFile(path) : readFile(path).catch(ignoreMissing)));
  } catch (error) {
    throw new UsageError(`The settings in ${path} cannot be read: ${messageOf(error)}.`);
  }
}

/** A file that the user has named must exist. */
export async function readUserSettings(named: string | undefined): Promise<SettingsFile> {
  const path = named ?? userSettingsPath(process.env);
  return parseSettings(path, await readText(path, { isRequired: named !== undefined }));
}

/** A file that does not mention Muster is ignored, even if it is broken. */
export async function readRepositorySettings(folder: string): Promise<SettingsFile> {
  const path = join(folder, '.vscode', 'settings.json');
  const text = await readText(path, { isRequired: false });
  return parseSettings(path, text.includes('muster') ? text : '');
}

/** As in the editor, `"muster.budget.cost": 5` can also be written `"muster.budget": { "cost": 5 }`. */
export function valueIn(content: Record<string, unknown>, name: string): unknown {
  if (Object.hasOwn(content, name)) return content[name];
  return Object.entries(content)
    .filter(([section]) => name.startsWith(`${section}.`))
    .map(([section, inner]) => valueIn(jsonObject.safeParse(inner).data ?? {}, name.slice(section.length + 1)))
    .findLast((value) => value !== undefined);
}
