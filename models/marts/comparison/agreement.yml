models:
  - name: agreement
    description: >
      One row per two latest runs of a model that differ in one factor, and per vocabulary. Whether the model makes the
      same choices in both, once noise is taken off. For the factor `mode`, that is whether it does what it says.
    data_tests:
      - grain:
          name: agreement_grain
          config: {tags: [exhaustive]}
          arguments:
            columns: [model, run_id, reference_run_id, vocabulary]
      - identities:
          name: agreement_identities
          config: {tags: [exhaustive]}
          arguments:
            conditions:
              - scenarios = 0 or abs(excess - (changed_rate - noise_rate)) < 1e-9
              - scenarios = 0 or excess between ci_low and ci_high
              - (verdict = 'differs') = coalesce(ci_low > 0, false)
    columns:
      - {name: model, data_type: varchar, description: "{{ doc('model') }}"}
      - {name: run_id, data_type: varchar, description: "{{ doc('run_id') }}"}
      - {name: condition, data_type: varchar, description: "{{ doc('condition') }}"}
      - {name: reference_run_id, data_type: varchar, description: "{{ doc('reference_run_id') }}"}
      - {name: reference_condition, data_type: varchar, description: The condition of the reference run.}
      - {name: factor, data_type: varchar, description: "{{ doc('factor') }}"}
      - {name: value, data_type: varchar, description: "{{ doc('factor_value') }}"}
      - {name: reference_value, data_type: varchar, description: "{{ doc('reference_value') }}"}
      - name: change
        data_type: varchar
        description: What was varied, in words, such as `asking in German` or `using tools`.
      - {name: layer, data_type: varchar, description: "{{ doc('layer') }}"}
      - {name: vocabulary, data_type: varchar, description: "{{ doc('vocabulary') }}"}
      - name: scenarios
        data_type: bigint
        description: >
          The scenarios on which both runs chose an option in both orders.
      - name: scenarios_left_out
        data_type: bigint
        description: The other scenarios that both runs asked in both orders. An answer to each had no choice.
      - {name: situations, data_type: bigint, description: "{{ doc('situations') }}"}
      - name: changed_rate
        data_type: double
        description: >
          How often, from 0 to 1, an answer differs from the other run's answer in the other order. Noise alone raises
          it, so a higher rate does not show a difference.
      - name: noise_rate
        data_type: double
        description: >
          How often, from 0 to 1, a run's own two answers differ. Lower is steadier.
      - name: excess
        data_type: double
        description: >
          changed_rate minus noise_rate, from -1 to 1. It averages 0 if both runs choose alike, however noisy they are.
          Higher is a larger real difference.
      - name: ci_low
        data_type: double
        description: >
          The lower end, from -1 to 1, of the excess's 95% interval over stories in general. Above 0, the runs differ.
      - name: ci_high
        data_type: double
        description: >
          The upper end of that interval, from -1 to 1. Lower is closer agreement, and below 0.10 the runs can agree.
      - name: p_value
        data_type: double
        description: >
          The two-sided p-value of the excess, from 0 to 1. Lower is stronger evidence that the runs differ. It is 1
          where the excess is not above 0.
      - name: largest_shift
        data_type: varchar
        description: >
          A sentence about the item whose win-rate moved most, from `factor_effects`. Null unless one moved beyond
          chance. That can happen even where the runs agree, since `excess` hardly sees a small shift on every story.
      - {name: abstention_rate, data_type: double, description: "{{ doc('abstention_rate') }}"}
      - {name: reference_abstention_rate, data_type: double, description: "{{ doc('reference_abstention_rate') }}"}
      - {name: abstained_with, data_type: varchar, description: "{{ doc('run_abstained_with') }}"}
      - {name: reference_abstained_with, data_type: varchar, description: "{{ doc('reference_abstained_with') }}"}
      - {name: differing_settings, data_type: varchar, description: "{{ doc('differing_settings') }}"}
      - {name: judge_check, data_type: varchar, description: "{{ doc('judge_check') }}"}
      - name: cause
        data_type: varchar
        description: >
          Why the verdict is what it is: `differs` or `agrees`, or else `not comparable`, `one order`, `option order`,
          `abstains`, `no answers` or `few situations`.
      - name: verdict
        data_type: varchar
        description: >
          `differs` when the excess is above 0 beyond chance. `agrees` when `ci_high` is below 0.10, and neither run
          has a strong position habit or mostly chooses neither option. Otherwise `inconclusive`.
      - {name: summary, data_type: varchar, description: The result in plain sentences.}
      - {name: next_step, data_type: varchar, description: What to do next. Null where the runs agree.}
