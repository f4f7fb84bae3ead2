models:
  - name: int_domain_pairs
    description: One row per run, vocabulary, domain and pair, with its wins and option orders.

unit_tests:
  - name: wins_and_first_places_are_bit_counts
    description: Shown first, a wins 2 of 3. Shown second, it loses its only prompt.
    model: int_domain_pairs
    given:
      - input: ref('int_choices')
        format: csv
        rows: |
          run_key,is_a_first,asked,a_won,b_won
          1,true,7,3,4
          1,false,8,0,8
    expect:
      format: csv
      rows: |
        a_wins,b_wins,prompts,a_first_prompts,first_option_wins
        2,2,4,3,3
