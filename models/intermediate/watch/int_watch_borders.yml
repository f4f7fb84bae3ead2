models:
  - name: int_watch_borders
    description: One row per search and border prompt, whose answer differs between the search and the full run before.
    columns:
      - {name: search_run_key, description: The search.}
      - {name: words_key, description: "The prompt's `prompt_hash`, as a number."}
