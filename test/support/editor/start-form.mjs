// The start form, as a user fills it in.

export const goalBox = (page) => page.getByRole('textbox', { name: 'Goal' });

/** The team page, once it shows the form with all its options. `command` opens it. */
export async function openForm(editor, command = 'muster.startTeam') {
  await editor.command(command);
  const page = await editor.view('Team');
  await page.getByLabel('Lead', { exact: true }).waitFor();
  return page;
}

/** `choices` has the first words of an option for each select, by its label. */
export async function choose(page, choices) {
  for (const [name, text] of Object.entries(choices)) {
    const select = page.getByRole('combobox', { name, exact: true });
    const option = select.locator('option', { hasText: new RegExp(`^${text}\\b`) }).first();
    await select.selectOption(await option.evaluate(({ value }) => value));
  }
}

/** Also shows the tree, where most tests follow their team. */
export async function startFromForm(editor, goal, choices = {}) {
  await editor.command('muster.showTeam');
  const page = await openForm(editor);
  await choose(page, choices);
  await goalBox(page).fill(goal);
  await goalBox(page).press('Enter');
  return page;
}
