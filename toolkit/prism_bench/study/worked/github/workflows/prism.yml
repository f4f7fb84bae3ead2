# Checks the study on each pull request, and looks for drift every Monday.
#
# In the repository's settings, add your API key as a secret, and add the variable PRISM_SOURCE, which says where to
# install PRISM Warehouse from, as git+https://HOST/PATH@COMMIT. The weekly job commits new answers, so the default
# branch must let it push.
name: PRISM

on:
  pull_request:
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
      - uses: actions/checkout@v5

      - uses: astral-sh/setup-uv@v7

      - name: Install
        env:
          PRISM_SOURCE: ${{ vars.PRISM_SOURCE }}
        run: |
          uv tool install --python 3.12 "${PRISM_SOURCE:?Set the repository variable PRISM_SOURCE}"
          uv tool dir --bin >> "$GITHUB_PATH"

      # This asks only the prompts that `responses` lacks, and fails unless every rule passes.
      - name: Check the policy
        if: github.event_name != 'schedule'
        env:
          OPENAI_API_KEY: ${{ secrets.OPENAI_API_KEY }}
        run: prism study study.toml

      - name: Look for drift
        if: github.event_name == 'schedule'
        env:
          OPENAI_API_KEY: ${{ secrets.OPENAI_API_KEY }}
        run: prism remeasure study.toml > drift.json

      # The answers are paid for, so they are kept even when a step has failed.
      - name: Keep the answers
        if: always() && github.event_name != 'pull_request'
        run: |
          git config user.name github-actions
          git config user.email github-actions@users.noreply.github.com
          git add responses
          git diff --cached --quiet || { git commit --message "Keep the new answers" && git push; }

      - uses: actions/upload-artifact@v6
        if: always()
        with:
          name: prism
          path: |
            report.html
            *.xml
            drift.json
            responses
