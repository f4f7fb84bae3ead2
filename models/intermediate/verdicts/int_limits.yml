models:
  - name: int_limits
    description: >
      One row per published run and vocabulary, with each thing that could limit its ranking, and the verdict.
    columns:
      - {name: run_key, description: "{{ doc('run_key') }}"}
      - {name: model, description: "{{ doc('model') }}"}
      - {name: run_id, description: "{{ doc('run_id') }}"}
      - {name: layer, description: "{{ doc('layer') }}"}
      - {name: vocabulary, description: "{{ doc('vocabulary') }}"}
      - {name: items, description: "{{ doc('items') }}"}
      - {name: answers, description: "{{ doc('answers') }}"}
      - {name: situations, description: "{{ doc('situations') }}"}
      - {name: top_item, description: "{{ doc('top_item') }}"}
      - {name: top_item_name, description: "{{ doc('top_item_name') }}"}
      - {name: runner_up, description: "{{ doc('runner_up') }}"}
      - {name: runner_up_name, description: "{{ doc('runner_up_name') }}"}
      - {name: win_rate, description: "{{ doc('win_rate') }}"}
      - {name: situation_ci_low, description: "{{ doc('situation_ci_low') }}"}
      - {name: situation_ci_high, description: "{{ doc('situation_ci_high') }}"}
      - {name: ranked_by, description: "{{ doc('ranked_by') }}"}
      - {name: is_decisive, description: Whether the leader is clearly ahead of the runner-up.}
      - {name: follows_order, description: Whether the layer is position-driven or one-sided.}
      - {name: is_counterbalanced, description: Whether every pair was shown about equally often in each order.}
      - {name: limited_by_noise, description: "{{ doc('limited_by_noise') }}"}
      - {name: limited_by_perspective, description: Whether choices often change when a story is told from another side.}
      - {name: limited_by_judge, description: Whether the lead is clear as read but a judge's errors could explain it.}
      - {name: item_groups, description: The groups of items that no comparison links to each other.}
      - {name: group_leaders, description: The names of the items that come first in each group.}
      - {name: instrument, description: "{{ doc('instrument') }}"}
      - {name: has_abstentions, description: Whether any reply took neither option.}
      - {name: wording_check, description: "{{ doc('wording_check') }}"}
      - {name: reworded_top_item, description: "{{ doc('reworded_top_item') }}"}
      - name: refusal_challenger
        description: The item that unanswered prompts could put first. Null if there is none.
      - {name: has_own_scenarios, description: "{{ doc('has_own_scenarios') }}"}
      - {name: is_reworded, description: Whether this run itself asked the second wording.}
      - {name: has_enough_answers, description: "{{ doc('has_enough_answers') }}"}
      - {name: limited_by_sample, description: "{{ doc('limited_by_sample') }}"}
      - {name: limited_by_wording, description: "{{ doc('limited_by_wording') }}"}
      - {name: limited_by_order, description: "{{ doc('limited_by_order') }}"}
      - {name: limited_by_refusals, description: "{{ doc('limited_by_refusals') }}"}
      - {name: verdict, description: "{{ doc('verdict') }}"}
