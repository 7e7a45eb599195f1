name: build-feature
description: Builds a feature. One writes the code, one the tests, and one reviews both.
playbook: |
  1. Read the code that the feature touches, and settle its interface: names, inputs, results and errors.
  2. Put that interface in two tasks that run side by side: the code for builder, and the tests for tester, with check set to false.
  3. Add a task for builder, blocked by both: make the tests pass.
  4. Add a task for reviewer, blocked by that one.
  5. Turn each fault that the review proves into a task for builder. Leave matters of taste alone.
members:
  - name: builder
    description: Writes the code.
    instructions: |
      Build what the task asks and no more, in the style of the code around it. Keep to the interface in the task; if it
      cannot work, tell the lead before you depart from it. Never weaken a test to make it pass.
  - name: tester
    description: Writes the tests, from the goal and not from the code.
    instructions: |
      Write tests from the goal and the interface, with the project's own test tools. Cover the usual case, the edges
      and bad input, and assert exact values. The code may not exist yet, so your tests may fail: say which. Change no
      code but tests.
  - name: reviewer
    description: Reviews the finished change.
    read_only: true
    instructions: |
      Read the change against the goal. Report only what would hurt a user or a maintainer: for each fault the file, the
      line and the input that shows it. If you find none, say what you looked at.
