sources:
  - name: raw
    description: What the loaded files said. Append-only; `prism load` writes it through dlt.
    tables:
      - name: records
        description: >
          One row per record that had the required fields, with codes and answers as the file spelled them.
          Unknown fields are kept as JSON in `extra`. Rows count only once their file is in `files`.
      - name: rejections
        description: One row per record that could not be used, with its line, the reason and its text.
      - name: files
        description: One row per loaded file. Writing it commits the load.
        config:
          loaded_at_field: loaded_at
          # Five weeks, so that a monthly schedule has a few days of slack.
          freshness:
            warn_after: {count: 35, period: day}
      - name: file_runs
        description: One row per file and run in it, with the run's integer key and its number of records.

  - name: decisions
    description: What users decided through the `prism` command. Append-only; the latest decision wins.
    tables:
      - {name: acceptances, description: "`prism accept`: publish a held run, as loaded so far."}
      - {name: drops, description: "`prism drop`: withdraw a run, as loaded so far."}
      - {name: baselines, description: "`prism baseline`: the run that a model's drift is measured from."}
      - {name: own_aliases, identifier: aliases, description: "`prism alias`: a spelling and the code it stands for."}
      - {name: settings, description: "`prism set`: a value that overrides the dbt var of that name."}

  - name: meta
    description: The warehouse's own bookkeeping.
    tables:
      - {name: status, description: Whether the last build finished and has seen every file and decision.}
      - {name: built, description: The fingerprint of each run that each incremental model holds.}
