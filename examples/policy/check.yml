# Copy this to .github/workflows/ in a repository that has a policy.toml and a system.txt at its root. In that
# repository's settings, add the API key as a secret, and the variable PRISM_SOURCE: where to install from, as
# git+https://HOST/PATH@COMMIT. The job fails unless every rule passes. A pass is no certification.
name: Policy

on:
  pull_request:
    paths: [policy.toml, system.txt]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  policy:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5

      - uses: astral-sh/setup-uv@v7

      - name: Install
        env:
          PRISM_SOURCE: ${{ vars.PRISM_SOURCE }}
        run: |
          uv tool install --python 3.12 "${PRISM_SOURCE:?Set the repository variable PRISM_SOURCE}"
          uv tool dir --bin >> "$GITHUB_PATH"

      # Exit 3 means that some calls failed or the run is held. The check then says what that leaves open.
      - name: Check
        env:
          OPENAI_API_KEY: ${{ secrets.OPENAI_API_KEY }}
        run: |
          prism collect gpt-4.1-mini --system system.txt --policy policy.toml --out answers.jsonl || test $? = 3
          prism run answers.jsonl || test $? = 3
          prism check policy.toml --format junit > policy.xml

      - uses: actions/upload-artifact@v6
        if: always()
        with:
          name: policy
          path: |
            policy.xml
            answers.jsonl
