# Reviews each pull request with `ana diff`. Copy this file to .github/workflows/.
name: ana diff

on: pull_request

permissions:
  contents: read
  security-events: write # for the annotations only
  actions: read # for the same, in a private repository

jobs:
  review:
    runs-on: ubuntu-latest
    env:
      RANGE: ${{ github.event.pull_request.base.sha }}...HEAD
      # Through the environment, a title can never become part of a command.
      TASK: ${{ github.event.pull_request.title }}
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0 # predictions come from the history
          persist-credentials: false

      - uses: actions/setup-go@v6
        with:
          go-version: stable
          cache: false

      - name: Install ana
        run: go install github.com/bifold/bifold/cmd/ana@latest

      - name: Write the review to the job's summary
        run: ana diff "$RANGE" --task="$TASK" --format markdown >> "$GITHUB_STEP_SUMMARY"

      - name: Write the review as SARIF
        run: ana diff "$RANGE" --task="$TASK" --format sarif > "$RUNNER_TEMP/ana.sarif"

      # Needs code scanning: remove this step where the repository has none.
      - name: Annotate the pull request
        uses: github/codeql-action/upload-sarif@v4
        with:
          sarif_file: ${{ runner.temp }}/ana.sarif
          category: ana

      - name: Fail on a broken import, or a file that is very likely missing
        run: ana diff "$RANGE" --task="$TASK" --fail-above 0.8
