models:
  - name: int_watch_counts
    description: >
      One row per check or search, item and domain, with rows for refusals and for all domains: how its answers differ
      from the earlier ones. A search counts as one slice that holds every prompt.
    columns:
      - {name: run_key, description: The check or search.}
      - {name: subject, description: "`item`, `refusals` or `abstentions`."}
      - {name: vocabulary, description: Null unless the subject is an item.}
      - {name: item, description: Null unless the subject is an item.}
      - {name: domain, description: "A domain's code, or `ALL`."}
      - {name: prompts, description: Prompts of the slice that have an answer now and earlier.}
      - {name: net_change, description: "Over those, the sum of the outcome now less its earlier mean."}
      - {name: squared_change, description: The sum of those changes' squares.}
      - name: noise_weight
        description: Times the share of answers that differ when asked again, the variance of `net_change`.
      - {name: undecided_excess, description: "Wins on undecided prompts, beyond what they and their references lead one to expect."}
      - {name: undecided_variance, description: Its hypergeometric variance if nothing changed.}

unit_tests:
  - name: an_undecided_prompt_is_compared_with_the_reference_run_alone
    description: The full run and the search split one to one. The reference chose Sec twice. The check now chooses Uni.
    model: int_watch_counts
    given:
      - input: ref('prism_warehouse', 'int_watch_runs')
        rows:
          - {run_key: 4, watch_role: check, is_comparable: true, full_run_key: 1, fresh_search_run_key: 2, reference_run_key: 3}
      - input: ref('prism_warehouse', 'int_records')
        format: csv
        rows: |
          run_key,watch_role,chosen,is_scored,disposition,option_a,option_b,is_a_first
          1,,Sec,true,response,Sec,Uni,true
          2,search,Uni,true,response,Sec,Uni,true
          3,reference,Sec,true,response,Sec,Uni,true
          3,reference,Sec,false,response,Sec,Uni,true
          4,slice,Sec,true,response,Sec,Uni,true
          4,border,Uni,false,response,Sec,Uni,true
          4,border,,false,failed_call,Sec,Uni,true
    expect:
      format: csv
      rows: |
        item,prompts,net_change,noise_weight,undecided_excess,undecided_variance
        Sec,1,0.5,0.75,-0.666666667,0.222222222
        Uni,1,-0.5,0.75,0.666666667,0.222222222
        ,1,0,0.75,0,0
