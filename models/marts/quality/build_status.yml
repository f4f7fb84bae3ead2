models:
  - name: build_status
    description: >
      One row. Check it before trusting the other marts from a SQL client; the `prism` commands and the Python API do.
    data_tests:
      - grain:
          name: build_status_grain
          config: {tags: [exhaustive]}
          arguments:
            columns: [status]
      - identities:
          name: build_status_identities
          config: {tags: [exhaustive]}
          arguments:
            conditions:
              - status in ('current', 'stale', 'incomplete')
    columns:
      - name: status
        data_type: varchar
        description: >
          `current`; `stale` if files or decisions arrived after the last build; `incomplete` if that build failed, was
          killed or built only some marts, so that old and new results may be mixed.
      - {name: built_at, data_type: timestamp, description: "When the last build started, in UTC."}
