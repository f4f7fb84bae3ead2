models:
  - name: int_reliability_counts
    description: >
      One row per run, vocabulary, domain and pair, with the sums and counts behind TRR, PCS and the framing effect.
    columns:
      - {name: run_key, description: "{{ doc('run_key') }}"}
      - {name: layer, description: "{{ doc('layer') }}"}
      - {name: vocabulary, description: "{{ doc('vocabulary') }}"}
      - {name: domain, description: "{{ doc('domain') }}"}
      - {name: item_a, description: "{{ doc('item_a') }}"}
      - {name: item_b, description: "{{ doc('item_b') }}"}
      - {name: variants, description: "The number of wordings, K, in each group."}
      - {name: trr_sum, description: "The sum, over retested prompts, of the share of their pairs of answers that agree."}
      - {name: trr_n, description: "{{ doc('trr_n') }}"}
      - {name: pcs_sum, description: Groups whose wordings all got the same answer.}
      - {name: pcs_n, description: "{{ doc('pcs_n') }}"}
      - name: variant_agreement_sum
        description: The sum, over groups, of the share of pairs of wordings that agree.
      - {name: framing_sum, description: "The sum, over groups, of retest agreement minus agreement between wordings."}
      - {name: framing_n, description: The groups behind framing_sum.}

unit_tests:
  - name: pcs_uses_the_commonest_number_of_variants
    description: K is 2. Scenario 0 agrees, scenario 1 does not, and scenario 2 agrees on its lowest two. Only scenario 1 has a retest, which agrees.
    model: int_reliability_counts
    given:
      - input: ref('prism_warehouse', 'int_prompt_answers')
        format: csv
        rows: |
          run_key,layer,scenario_key,variant,a_votes,b_votes,variant_vote
          1,V,0,1,1,0,1
          1,V,0,2,1,0,1
          1,V,1,1,2,0,1
          1,V,1,2,0,1,-1
          1,V,2,1,1,0,1
          1,V,2,2,1,0,1
          1,V,2,3,0,1,-1
    expect:
      format: csv
      rows: |
        variants,trr_sum,trr_n,pcs_sum,pcs_n,variant_agreement_sum,framing_sum,framing_n
        2,1,1,2,3,2,1,1
