// Muster's messages name the editor's commands. This replaces them with their equivalents on the command line.
import { NO_MODEL } from '../engine/profiles/model-choice';
import { OR_USE_PANEL } from '../hosts/panes/control-program';
import { PROVIDER_MODELS } from './providers';

export const HOW_TO_GET_A_MODEL = `Give --model one of ${PROVIDER_MODELS}, and put that provider's API key in its environment variable. You can also set muster.endpoints, or let an agent CLI lead with --lead. "muster doctor" lists the variables and the agents.`;

export const TERMS: [inEditor: string, here: string][] = [
  [NO_MODEL, `No language model is available. ${HOW_TO_GET_A_MODEL}`],
  [OR_USE_PANEL, 'or install tmux and set muster.terminal to "tmux".'],
  ['"Muster: Check Setup"', '"muster doctor"'],
  ['"Muster: Take Over" or ', ''],
  ['Another window is running', 'An editor window is running'],
  ['"Muster: Take Over"', '"muster resume"'],
  ['"Muster: Reopen Team"', '"muster resume"'],
  ['"Muster: Raise Budget and Resume"', '"muster resume" on a terminal'],
  ['"Muster: Select Team" opens it for reading', 'You can still read its change, apply it or put it on a branch'],
  ['To store a key, run "Muster: Add Model Endpoint"', "Check the key in the endpoint's variable"],
  ['"Muster: Repair Team"', '"Muster: Repair Team" in the editor'],
  ['Source Control shows', 'In a repository, "git diff" shows'],
  ['the editor was started without', 'muster was started without'],
  ["the editor's PATH", 'the PATH'],
];

export const inCommandTerms = (sentence: string): string =>
  TERMS.reduce((text, [inEditor, here]) => text.replaceAll(inEditor, here), sentence);
