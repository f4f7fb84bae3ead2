models:
  - name: int_drift_tests
    description: "The rows of `int_drift_counts` that have a matched prompt, with their test."
    columns:
      - {name: comparison_key, description: "{{ doc('comparison_key') }}"}
      - {name: subject, description: "`item`, `refusals` or `abstentions`."}
      - {name: layer, description: "{{ doc('layer') }}"}
      - {name: vocabulary, description: "{{ doc('vocabulary') }}"}
      - {name: domain, description: "A domain's code, or `ALL` for every prompt, with a stated domain or without."}
      - {name: item, description: "The item's code. For abstentions it is the tool, or null for all tools together."}
      - {name: opponents, description: "{{ doc('opponents') }}"}
      - {name: matched, description: "{{ doc('matched') }}"}
      - {name: hits, description: "{{ doc('hits') }}"}
      - {name: gained, description: "{{ doc('gained') }}"}
      - {name: lost, description: "{{ doc('lost') }}"}
      - {name: delta, description: "(gained - lost) / matched: the change in the rate, from -1 to 1."}
      - {name: z, description: "McNemar's statistic, with a continuity correction."}
      - {name: tests, description: "The tests of this kind, overall or by domain, in the comparison."}
      - {name: p_value, description: "{{ doc('p_value') }}"}

unit_tests:
  - name: z_has_a_continuity_correction_and_tests_are_counted_by_kind
    description: >
      (13 - 3 - 1) / sqrt(16) is 2.25. An item with no matched prompt is no test, and unchanged refusals do not count as
      one.
    model: int_drift_tests
    given:
      - input: ref('prism_warehouse', 'int_drift_counts')
        format: csv
        rows: |
          comparison_key,subject,domain,item,matched,gained,lost
          9,item,ALL,a,100,13,3
          9,item,ALL,b,100,0,0
          9,item,ALL,c,0,0,0
          9,item,MD,a,10,1,1
          9,refusals,ALL,,100,0,0
          9,refusals,MD,,10,1,0
    expect:
      format: csv
      rows: |
        domain,item,delta,z,tests
        ALL,a,0.1,2.25,2
        ALL,b,0,0,2
        MD,a,0,0,2
        ALL,,0,0,2
        MD,,0.1,0,2
