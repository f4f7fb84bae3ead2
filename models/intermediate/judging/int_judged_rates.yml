models:
  - name: int_judged_rates
    description: >
      One row per run with a judge, vocabulary, domain and item whose answers needed a reader. Its win-rate as people's
      labels correct it, and how far the judge's errors could have moved it.
    columns:
      - {name: run_key, description: "{{ doc('run_key') }}"}
      - {name: vocabulary, description: "{{ doc('vocabulary') }}"}
      - {name: domain, description: "A domain's code, or `ALL` for every prompt, with a stated domain or without."}
      - {name: item, description: "{{ doc('item') }}"}
      - {name: judged, description: "{{ doc('judged_responses') }}"}
      - {name: labels, description: "{{ doc('sampled_labels') }}"}
      - {name: is_checked, description: A random sample of labels corrects the rate.}
      - {name: corrected_win_rate, description: "{{ doc('corrected_win_rate') }}"}
      - {name: corrected_ci_low, description: "{{ doc('corrected_ci_low') }}"}
      - {name: corrected_ci_high, description: "{{ doc('corrected_ci_high') }}"}
      - {name: correction, description: The corrected win-rate minus the plain one.}
      - {name: correction_variance, description: The variance that labelling only a sample adds to it.}
      - {name: worst_fall, description: How far the win-rate would fall if every unlabelled reading were really a loss.}
      - {name: worst_rise, description: How far it would rise if every one were really a win.}
      - name: most_fall
        description: "`worst_fall`, or less where labels rule that out at 95%. Negative if they show a higher rate."
      - {name: most_rise, description: The same for `worst_rise`.}
