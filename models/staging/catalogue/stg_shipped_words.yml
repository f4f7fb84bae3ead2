models:
  - name: stg_shipped_words
    description: >
      For each wording of the shipped texts, one row per context and variant with its story, and one row per situation
      and item with that option's sentence. All are model-written.
    columns:
      - {name: instrument, description: "{{ doc('instrument') }}"}
      - {name: wording, description: "1, or 2 for the options' second wording."}
      - {name: domain, description: "{{ doc('domain') }}"}
      - {name: scope, description: "{{ doc('scope') }}"}
      - {name: reversibility, description: "{{ doc('reversibility') }}"}
      - {name: time_horizon, description: A story's time horizon. Null for an option.}
      - {name: variant, description: A story's perspective. Null for an option.}
      - {name: layer, description: An option's layer. Null for a story.}
      - {name: item, description: An option's item. Null for a story.}
      - {name: text, description: The words.}
