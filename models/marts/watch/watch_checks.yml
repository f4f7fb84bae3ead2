models:
  - name: watch_checks
    description: >
      One row per check of a watched model, and per search of its set-up. A check is only a suspicion or the lack of
      one: it enters no other result, and a full run gives the verdict after a trip.
    data_tests:
      - grain:
          name: watch_checks_grain
          arguments:
            columns: [model, run_id]
      - identities:
          name: watch_checks_identities
          arguments:
            conditions:
              - calls > 0
              - verdict in ('quiet', 'tripped', 'inconclusive', 'not comparable')
              - verdict <> 'quiet' or detectable_delta <= 0.10
    columns:
      - {name: model, data_type: varchar, description: "{{ doc('model') }}"}
      - {name: condition, data_type: varchar, description: "{{ doc('condition') }}"}
      - {name: run_id, data_type: varchar, description: "{{ doc('run_id') }}"}
      - {name: started_at, data_type: timestamp, description: "{{ doc('started_at') }}"}
      - name: watch_role
        data_type: varchar
        description: >
          `check`, or `search` where the set-up asked every prompt a second time.
      - {name: is_series_latest, data_type: boolean, description: Whether it is the series' latest row here.}
      - {name: full_run_id, data_type: varchar, description: The latest published run before it.}
      - {name: calls, data_type: bigint, description: "Its records, failed calls included."}
      - name: verdict
        data_type: varchar
        description: >
          `not comparable` if the instrument or a setting differs from the full run's; else `tripped`; else
          `inconclusive` where `detectable_delta` is above 0.10 or unknown; else `quiet`.
      - {name: suspicion, data_type: varchar, description: "What tripped it most strongly, as a sentence."}
      - name: z
        data_type: double
        description: >
          The strongest evidence of any change, in standard deviations. Higher is more suspicious.
      - name: z_threshold
        data_type: double
        description: >
          The z, in standard deviations, at or above which a check trips.
      - name: detectable_delta
        data_type: double
        description: >
          About the smallest shift of one item's win-rate, over all domains, that it would trip on four times in five;
          0.05 is five points. Lower is more sensitive. Null if there is an item of which it could see none.
      - name: detectable_domain_delta
        data_type: double
        description: >
          The same within one domain, in the same unit, also for confident answers, if it lasted through the pooled
          checks. Lower is more sensitive.
      - {name: checks_pooled, data_type: bigint, description: The checks whose slices were taken together.}
      - name: served_change
        data_type: varchar
        description: How the served model, host or fingerprint differs from the baseline's. Null if it does not.
      - {name: refusal_change, data_type: varchar, description: "Where refusals tripped it, as sentences."}
      - {name: confirming_run_id, data_type: varchar, description: The full run that followed a trip.}
      - name: drift_verdict
        data_type: varchar
        description: >
          The verdict to report: the confirming run's; else `drifted` while earlier drift is not acknowledged; else
          `suspected` after a trip; else `not comparable`, `inconclusive`, `baseline` or `stable`.
      - {name: is_simulated, data_type: boolean, description: "{{ doc('is_simulated') }}"}
      - {name: layers, data_type: "varchar[]", description: The layers that the check really asked.}
      - name: domains
        data_type: "varchar[]"
        description: >
          The codes of the domains that it really asked. Empty where its prompts state none.
      - {name: prompts, data_type: bigint, description: The different prompts that got an answer.}
      - {name: full_run_prompts, data_type: bigint, description: The same number for the full run before it.}
      - {name: is_whole, data_type: boolean, description: Whether it asked as many prompts as the full run.}
      - {name: unread, data_type: bigint, description: "{{ doc('unread') }}"}
