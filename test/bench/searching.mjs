// Searching and listing outside the editor.
import { obedientModel, timeSearches } from './search-times.mjs';
import { inWindow } from './window.mjs';

export function measureSearch({ scratch, root, files }) {
  const model = obedientModel();
  return inWindow({ scratch, root, answer: model.answer }, async ({ callTool }) => {
    await model.start(callTool);
    return timeSearches(model, { root, files });
  });
}
