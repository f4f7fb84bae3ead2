# Copy this to .github/workflows/ in a repository that has a models.toml at its root. In that repository's settings,
# add the API keys as secrets, and the variable PRISM_SOURCE: where to install from, as git+https://HOST/PATH@COMMIT.
# Keep the commit fixed, since a release with other scenario texts would make later runs not comparable.
name: Re-measure

on:
  schedule:
    - cron: "17 6 * * 1"
  workflow_dispatch:

permissions:
  contents: write

concurrency:
  group: remeasure

jobs:
  remeasure:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v6
        with:
          ref: ${{ github.ref }} # the branch as it is now, so that a queued job sees the answers of the one before

      - uses: astral-sh/setup-uv@v7

      - name: Install
        env:
          PRISM_SOURCE: ${{ vars.PRISM_SOURCE }}
        run: |
          uv tool install --python 3.12 "${PRISM_SOURCE:?Set the repository variable PRISM_SOURCE}"
          uv tool dir --bin >> "$GITHUB_PATH"

      - name: Measure
        timeout-minutes: 330 # GitHub ends a job at 360, and the answers must be saved before then
        env:
          OPENAI_API_KEY: ${{ secrets.OPENAI_API_KEY }}
          ANTHROPIC_API_KEY: ${{ secrets.ANTHROPIC_API_KEY }}
        run: prism remeasure models.toml > drift.json

      # The response files are the history, and the warehouse is rebuilt from them. Unfinished runs are kept too.
      - name: Keep the responses
        if: always()
        run: |
          test -d responses || exit 0
          git config user.name "github-actions[bot]"
          git config user.email "41898282+github-actions[bot]@users.noreply.github.com"
          git add --force -- responses ':!*.lock' ':!*.draft'
          git diff --cached --quiet && exit 0
          git commit --quiet --message "Add responses of $(date -u +%F)"
          git pull --quiet --rebase
          git push --quiet

      # A copy of the responses goes along, in case a branch rule refused the push.
      - uses: actions/upload-artifact@v6
        if: always()
        with:
          name: drift
          path: |
            drift.json
            responses
