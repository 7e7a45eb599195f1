# This workflow has never been run. It has only been checked with actionlint, by test/tools/workflow.test.mjs.
# Muster itself has never been run in desktop VS Code, on macOS or on Windows, so the first runs may well find faults.
name: Test

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: ${{ github.event_name == 'pull_request' }}

jobs:
  linux:
    name: npm test (Linux)
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - uses: actions/setup-node@820762786026740c76f36085b0efc47a31fe5020 # v7.0.0
        with:
          # The oldest Node that Muster supports.
          node-version: 20
          cache: npm
      # `npm test` installs these by itself only when it runs as root. The runner already has Chrome.
      - name: Install the sandbox's programs and tmux
        run: |
          sudo apt-get update
          sudo apt-get install --yes --no-install-recommends bubblewrap socat tmux
      # Ubuntu 24.04 restricts user namespaces through AppArmor, and bubblewrap needs them.
      - name: Allow user namespaces on this runner
        run: sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0
      - run: npm test
      - name: Keep the pictures and logs of failed editor tests
        if: failure()
        uses: actions/upload-artifact@bbbca2ddaa5d8feaa63e36b76fdaad77386f024f # v7.0.0
        with:
          name: failures-linux
          path: out/failures
          if-no-files-found: ignore

  portable:
    name: Static checks and unit tests (${{ matrix.os }})
    strategy:
      fail-fast: false
      matrix:
        os: [macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - uses: actions/setup-node@820762786026740c76f36085b0efc47a31fe5020 # v7.0.0
        with:
          node-version: 22
          cache: npm
      - run: npm ci
      - run: npx prettier --check .
      - run: npx eslint --max-warnings 0 .
      - run: npx tsc
      - run: npx tsc -p webview
      # These were chosen by reading them. Most of the others use something that only Linux is sure to have,
      # such as GNU tools, /proc, bubblewrap, signals, file modes or symbolic links.
      - name: Unit tests that assume no particular system
        run: >-
          npx vitest run --project unit
          test/unit/rules/
          test/unit/models/
          test/unit/test-results/
          test/unit/surface/
          test/unit/api.test.mjs
          test/unit/manifest.test.mjs
          test/unit/plain-text.test.mjs
          test/unit/formats/format-1.test.mjs
          test/unit/journal/endings.test.mjs
          test/unit/platform/files.test.mjs
          test/unit/platform/programs.test.mjs
          test/unit/session/compaction.test.mjs
          test/unit/session/fallbacks.test.mjs
          test/unit/session/provider-errors.test.mjs
          test/unit/session/spending.test.mjs
          test/unit/session/subagents.test.mjs
          test/unit/views/composer.test.mjs
          test/unit/views/graph.test.mjs
          test/unit/views/markdown.test.mjs
          test/unit/views/mirror.test.mjs
      - name: Unit tests that also need a POSIX shell and symbolic links
        if: runner.os == 'macOS'
        run: >-
          npx vitest run --project unit
          test/unit/goal.test.mjs
          test/unit/roles/
          test/unit/teams/
          test/unit/session/background-commands.test.mjs
          test/unit/session/control.test.mjs

  desktop:
    name: Desktop VS Code, ${{ matrix.vscode }} (${{ matrix.os }})
    strategy:
      fail-fast: false
      matrix:
        include:
          - { os: ubuntu-24.04, vscode: stable }
          - { os: ubuntu-24.04, vscode: oldest }
          - { os: macos-latest, vscode: stable }
          - { os: windows-latest, vscode: stable }
    runs-on: ${{ matrix.os }}
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - uses: actions/setup-node@820762786026740c76f36085b0efc47a31fe5020 # v7.0.0
        with:
          # @vscode/test-electron asks for Node 22.
          node-version: 22
          cache: npm
      - run: npm ci
      # This job needs no user namespaces: the library turns Electron's sandbox off, and the suite does not use Muster's.
      - if: runner.os == 'Linux'
        run: xvfb-run -a npm run test:desktop -- ${{ matrix.vscode }}
      - if: runner.os == 'macOS'
        run: npm run test:desktop -- ${{ matrix.vscode }}
      # Not in Git Bash, whose PATH a user's editor does not have, nor in PowerShell, which can drop the `--`.
      - if: runner.os == 'Windows'
        shell: cmd
        run: npm run test:desktop -- ${{ matrix.vscode }}
      - name: Keep the editor's logs
        if: failure()
        uses: actions/upload-artifact@bbbca2ddaa5d8feaa63e36b76fdaad77386f024f # v7.0.0
        with:
          name: failures-desktop-${{ matrix.vscode }}-${{ matrix.os }}
          path: out/failures
          if-no-files-found: ignore
