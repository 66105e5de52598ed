name: Test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  everything:
    runs-on: ubuntu-latest
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0
      - uses: astral-sh/setup-uv@v7
      - run: scripts/test

  # What a user does first, and the tests that need nothing but Python.
  systems:
    strategy:
      fail-fast: false
      matrix:
        system: [ubuntu-latest, macos-latest, windows-latest]
        python: ["3.11", "3.14"]
    runs-on: ${{ matrix.system }}
    timeout-minutes: 45
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v5
      - uses: astral-sh/setup-uv@v7
        with:
          python-version: ${{ matrix.python }}
      - run: uv sync --locked
      - run: uv run ibid index
      - run: uv run ibid ask --no-generate "How is the index locked?"
      - run: >-
          uv run pytest -q -m "not slow"
          tests/indexer/test_system.py
          tests/server/lsp/test_server.py
          tests/server/lsp/test_early_reply.py
          tests/server/mcp
          tests/server/models/test_openai_server.py
