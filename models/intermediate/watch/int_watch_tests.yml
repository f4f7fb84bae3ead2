models:
  - name: int_watch_tests
    description: >
      One row per row of `int_watch_counts`: the strongest evidence of a change, from this check's undecided prompts or
      from the slices of up to eight checks that end with it.
    columns:
      - {name: run_key, description: The check or search.}
      - {name: subject, description: "`item`, `refusals` or `abstentions`."}
      - {name: vocabulary, description: Null unless the subject is an item.}
      - {name: item, description: Null unless the subject is an item.}
      - {name: domain, description: "A domain's code, or `ALL`."}
      - {name: checks_pooled, description: The most checks whose slices were taken together.}
      - {name: z, description: "The strongest evidence, in standard deviations."}
      - {name: has_risen, description: Its direction.}
      - {name: detectable_delta, description: About the smallest shift that this check alone trips on four times in five.}
      - {name: pooled_detectable_delta, description: "The same for the pooled slices, which see confident answers too."}

unit_tests:
  - name: slices_add_up_until_a_full_run_and_a_trifle_never_trips
    description: >
      The search saw no noise. Three changed answers a check give z = 3, and six give 4.2. Check 4 follows another full
      run. Check 5 has six changes too, but in 900 prompts.
    model: int_watch_tests
    given:
      - input: ref('prism_warehouse', 'int_watch_runs')
        format: csv
        rows: |
          run_key,position,watch_role,full_run_key,search_run_key
          1,1,search,10,1
          2,2,check,10,1
          3,3,check,10,1
          4,4,check,11,1
          5,5,check,12,1
      - input: ref('prism_warehouse', 'int_watch_counts')
        format: csv
        rows: |
          run_key,prompts,net_change,squared_change,noise_weight,undecided_excess,undecided_variance
          1,1000,0,0,0,0,0
          2,50,3,3,0,0,0
          3,50,3,3,0,0,0
          4,50,3,3,0,0,0
          5,900,6,6,0,0,0
      - {input: "ref('prism_warehouse', 'stg_settings')", rows: [{drift_min_delta: 0.02}]}
    expect:
      format: csv
      rows: |
        run_key,checks_pooled,z
        1,1,0
        2,1,3
        3,2,4.242640687119285
        4,1,3
        5,1,0
