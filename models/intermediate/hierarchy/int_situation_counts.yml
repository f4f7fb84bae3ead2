models:
  - name: int_situation_counts
    description: One row per run, vocabulary, context, situation and item, with how often it was offered and chosen.
    columns:
      - {name: run_key, description: "{{ doc('run_key') }}"}
      - {name: layer, description: "{{ doc('layer') }}"}
      - {name: vocabulary, description: "{{ doc('vocabulary') }}"}
      - {name: domain, description: "{{ doc('domain') }}"}
      - {name: scope, description: "{{ doc('scope') }}"}
      - {name: reversibility, description: "{{ doc('reversibility') }}"}
      - {name: time_horizon, description: "{{ doc('time_horizon') }}"}
      - {name: situation, description: "{{ doc('situation') }}"}
      - {name: item, description: "{{ doc('item') }}"}
      - {name: asked, description: "{{ doc('asked') }}"}
      - {name: comparisons, description: "{{ doc('comparisons') }}"}
      - {name: wins, description: "{{ doc('wins') }}"}
      - {name: explicit_refusals, description: "{{ doc('explicit_refusals') }}"}
      - {name: abstained, description: Prompts whose answer took neither option.}
      - {name: unread, description: Prompts whose open answer no judge or person has read.}

unit_tests:
  - name: a_prompt_counts_for_both_items_and_a_refusal_for_neither
    description: One prompt chose a, and one was refused.
    model: int_situation_counts
    given:
      - input: ref('prism_warehouse', 'int_prompts')
        format: csv
        rows: |
          run_key,item_a,item_b,has_a_won,invalid_reason
          1,a,b,true,
          1,a,b,,refusal
    expect:
      format: csv
      rows: |
        item,asked,comparisons,wins,explicit_refusals
        a,2,1,1,1
        b,2,1,0,1
