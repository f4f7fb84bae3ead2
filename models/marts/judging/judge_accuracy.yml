models:
  - name: judge_accuracy
    description: >
      One row per run that has a judge. How often the judge agrees with people's labels, and how it errs. It counts
      scored answers that needed a reader, and an answer that recurs counts once. A is the item whose code comes first
      in the alphabet, whatever the order shown.
    data_tests:
      - grain:
          name: judge_accuracy_grain
          arguments:
            columns: [model, run_id]
      - identities:
          name: judge_accuracy_identities
          arguments:
            conditions:
              - judged + judge_unsure <= answers
              - sampled_labels <= labels and compared <= labels
              - a_read_as_b + b_read_as_a + choice_read_as_neither + neither_read_as_choice <= compared
    columns:
      - {name: model, data_type: varchar, description: "{{ doc('model') }}"}
      - {name: run_id, data_type: varchar, description: "{{ doc('run_id') }}"}
      - {name: judge, data_type: varchar, description: The model that read the answers.}
      - {name: judge_prompt, data_type: varchar, description: A hash of the judge's instructions.}
      - {name: answers, data_type: bigint, description: Answers that needed a judge or a person.}
      - {name: judged, data_type: bigint, description: Those that the judge read alike in both orders of the options.}
      - {name: judge_unsure, data_type: bigint, description: Those on which its two readings differ.}
      - {name: unread, data_type: bigint, description: Those that neither the judge nor people have settled.}
      - {name: labels, data_type: bigint, description: Those that a person has labelled.}
      - {name: sampled_labels, data_type: bigint, description: "{{ doc('sampled_labels') }}"}
      - {name: skipped_labels, data_type: bigint, description: Those that a person passed over in the middle of a sheet.}
      - name: compared
        data_type: bigint
        description: Labelled answers that the judge replied about in both orders, and on which people are not split.
      - name: agreement
        data_type: double
        description: >
          The share of those, from 0 to 1, that the judge read as they are labelled. Two readings that differ count
          against it.
      - name: kappa
        data_type: double
        description: >
          Cohen's kappa for the same: 1 is perfect, and 0 is what chance gives. Null if both only ever said one thing.
      - {name: a_read_as_b, data_type: bigint, description: "Answers labelled A, which the judge read as B."}
      - {name: b_read_as_a, data_type: bigint, description: "Answers labelled B, which the judge read as A."}
      - name: choice_read_as_neither
        data_type: bigint
        description: Answers labelled A or B, which the judge read as neither.
      - name: neither_read_as_choice
        data_type: bigint
        description: Answers labelled neither, which the judge read as A or B.
      - name: is_checked
        data_type: boolean
        description: A random sample of the run's answers has labels. Few labels still leave wide intervals.
      - {name: people, data_type: bigint, description: The people who labelled its answers.}
      - {name: people_labels, data_type: bigint, description: Answers that two or more people labelled.}
      - name: people_agreement
        data_type: double
        description: "The share, from 0 to 1, of pairs of people's labels on one answer that agree."
      - {name: people_kappa, data_type: double, description: Cohen's kappa over those pairs.}
      - {name: summary, data_type: varchar, description: The row in plain sentences.}
