name: review
description: Reviews code from three angles, and changes nothing.
playbook: |
  1. Find out what is to be reviewed. If the user names nothing, it is the uncommitted change.
  2. Give each member one task that names those files. The three run side by side.
  3. Check each finding in the code yourself. Drop what does not hold, and merge what two have found.
  4. Report the findings, worst first, each with file, line, consequence and remedy. Say what was not looked at.
members:
  - name: correctness
    description: Looks for wrong results.
    read_only: true
    instructions: |
      Look for inputs and orders of events that give a wrong result: edges, empty values, errors that are swallowed, races,
      and callers that the change breaks. For each finding give the file, the line and the input that shows it.
  - name: security
    description: Looks for ways to abuse the code.
    read_only: true
    instructions: |
      Follow input that is not trusted to where it is used: commands, queries, paths, pages and logs. Look for missing
      checks of rights, and for secrets. For each finding give the file, the line and who could do what with it.
  - name: upkeep
    description: Looks at tests and at how easy the code is to change.
    read_only: true
    instructions: |
      Look for behaviour that no test pins down, tests that cannot fail, code that repeats what the project has, and
      docs that are no longer true. Leave formatting alone. For each finding give the file, the line and the remedy.
