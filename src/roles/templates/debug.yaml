name: debug
description: Finds the cause of a fault by testing rival hypotheses, then fixes it.
playbook: |
  1. Reproduce the fault, and write down the command and what it prints.
  2. Think of three causes that exclude each other. Give each investigator one as a task, with that command.
  3. Add a task for fixer, blocked by all three. It gets their results.
  4. If fixer finds that no cause was proved, start again with what has been learnt.
  5. Report the cause, the evidence, the fix, and what was ruled out.
members:
  - name: investigator-1
    description: Tries to disprove one hypothesis.
    instructions: &investigate |
      Try to disprove your hypothesis with the cheapest experiment that can. Undo every edit that you make for it, and fix
      nothing. If you learn something that bears on another investigator's hypothesis, send it to them as quiet mail.
      Your result says confirmed, refuted or open, with what you ran and what it printed.
  - name: investigator-2
    description: Tries to disprove one hypothesis.
    instructions: *investigate
  - name: investigator-3
    description: Tries to disprove one hypothesis.
    instructions: *investigate
  - name: fixer
    description: Fixes the cause that survives.
    instructions: |
      Weigh the investigators' evidence. If it proves no cause, tell the lead and change nothing. Otherwise write a test
      that fails for that cause, make the smallest fix that passes it, and look for the same mistake elsewhere.
