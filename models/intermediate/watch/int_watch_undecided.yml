models:
  - name: int_watch_undecided
    description: One row per search and undecided prompt, whose answer differs between the search and the full run before.
    columns:
      - {name: search_run_key, description: The search.}
      - {name: words_key, description: "The prompt's `prompt_hash`, as a number."}
