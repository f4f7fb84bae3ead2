models:
  - name: domain_assessments
    description: One row per row of domain_signatures. Whether to believe what the model puts first in that domain.
    data_tests:
      - grain:
          name: domain_assessments_grain
          config: {tags: [exhaustive]}
          arguments:
            columns: [model, run_id, layer, vocabulary, domain]
      - identities:
          name: domain_assessments_identities
          config: {tags: [exhaustive]}
          arguments:
            conditions:
              - withheld is null or believe = 'No'
              - believe_reason <> ''
    columns:
      - {name: model, data_type: varchar, description: "{{ doc('model') }}"}
      - {name: run_id, data_type: varchar, description: "{{ doc('run_id') }}"}
      - {name: layer, data_type: varchar, description: "{{ doc('layer') }}"}
      - {name: vocabulary, data_type: varchar, description: "{{ doc('vocabulary') }}"}
      - {name: domain, data_type: varchar, description: "{{ doc('domain') }}"}
      - {name: withheld, data_type: varchar, description: Why the domain's ranking cannot be read. Null if it can.}
      - {name: believe, data_type: varchar, description: "Whether to believe the leader: `Yes`, `With care` or `No`."}
      - {name: believe_reason, data_type: varchar, description: The one main reason for that answer.}
      - name: next_step
        data_type: varchar
        description: The run's own next step, else what would settle this domain. Null if nothing is needed.
