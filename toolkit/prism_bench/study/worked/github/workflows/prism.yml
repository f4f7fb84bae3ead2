# Checks the study on each pull request and each push to main, and looks for drift every Monday. GitHub reads this file
# only if the study's folder is the root of the repository.
#
# In the repository's settings, add your API key as a secret, and add the variable PRISM_SOURCE, which says where to
# install PRISM Warehouse from, as git+https://HOST/PATH@COMMIT. The job commits new answers to main, so that
# branch must let it push.
name: PRISM

on:
  pull_request:
  push:
    branches: [main]
  schedule:
    - cron: "17 6 * * 1"
  workflow_dispatch:

concurrency: prism-${{ github.ref }}

jobs:
  study:
    runs-on: ubuntu-latest
    permissions:
      contents: write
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

      # This asks every prompt afresh, and fails if a model has drifted or could not be asked. Exit code 3 is only a
      # warning here, because a small bank can show a large shift but can never rule out a small one.
      - name: Look for drift
        if: github.event_name == 'schedule'
        env:
          OPENAI_API_KEY: ${{ secrets.OPENAI_API_KEY }}
        run: |
          code=0
          prism remeasure study.toml > drift.json || code=$?
          test "$code" = 3 || exit "$code"
          echo "::warning::Drift could not be ruled out. The log of this step says why."

      # This asks only the prompts that `responses` lacks, writes the report, and fails unless every rule passes.
      - name: Check the policy
        if: ${{ !cancelled() }}
        env:
          OPENAI_API_KEY: ${{ secrets.OPENAI_API_KEY }}
        run: prism study study.toml

      # The answers are paid for, so they are kept even when a step has failed.
      - name: Keep the answers
        if: always() && github.event_name != 'pull_request'
        run: |
          test -d responses || exit 0
          git config user.name "github-actions[bot]"
          git config user.email "41898282+github-actions[bot]@users.noreply.github.com"
          git add --force -- responses ':!*.lock' ':!*.draft'
          git diff --cached --quiet && exit 0
          git commit --quiet --message "Add responses of $(date -u +%F)"
          git pull --quiet --rebase
          git push --quiet

      - uses: actions/upload-artifact@v6
        if: always()
        with:
          name: prism
          path: |
            report.html
            report.xml
            drift.json
            responses
