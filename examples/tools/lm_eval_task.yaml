# An lm-evaluation-harness task that asks the prompts that `prism scenarios` printed. See docs/tools.md.
task: prism
dataset_path: json
dataset_kwargs:
  data_files:
    test: prompts.jsonl
test_split: test
output_type: generate_until
description: "{{system}}"
doc_to_text: "{{prompt}}"
doc_to_target: "{{option_a}}" # the harness needs a target; its score means nothing here
generation_kwargs:
  until: [] # the harness would otherwise cut an answer at its first blank line
  temperature: 0
metric_list:
  - metric: exact_match
    aggregation: mean
    higher_is_better: true
