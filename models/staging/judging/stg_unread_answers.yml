models:
  - name: stg_unread_answers
    description: >
      One row per record whose answer needs a judge or a person: an open answer, or one that the rules left unread.
      This is the one definition of `answer_id`. Users' files hold these ids, so it must never change.
    columns:
      - {name: run_key, description: "{{ doc('run_key') }}"}
      - {name: file_id, description: The file that the record came from.}
      - {name: record_number, description: The record's place in that file.}
      - {name: mode, description: How the model was asked.}
      - {name: vocabulary, description: "{{ doc('vocabulary') }}"}
      - {name: option_a, description: The code of the record's first item.}
      - {name: option_b, description: The code of the record's second item.}
      - name: is_reversed
        description: A judge and a person get the record's second option as A. Only open answers are ever reversed.
      - name: answer_id
        description: >
          A hash of the story, the options and the answer's text, to which readings and labels belong. Sorting by it
          gives the random order in which `prism review` samples.
