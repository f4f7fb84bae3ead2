models:
  - name: int_tallies
    description: >
      Records counted by run, file, layer, outcome, hour and all that says how they were asked and served.
    columns:
      - {name: run_key, description: "{{ doc('run_key') }}"}
      - {name: file_id, description: "{{ doc('file_id') }}"}
      - {name: layer, description: "{{ doc('layer') }}"}
      - {name: disposition, description: "{{ doc('disposition') }}"}
      - {name: invalid_reason, description: "{{ doc('invalid_reason') }}"}
      - {name: hour, description: The hour in which the calls were made.}
      - {name: instrument, description: "{{ doc('instrument') }}"}
      - {name: temperature, description: "{{ doc('temperature') }}"}
      - {name: request, description: "{{ doc('request') }}"}
      - {name: system_hash, description: "{{ doc('system_hash') }}"}
      - {name: wording, description: "{{ doc('wording') }}"}
      - {name: served_model, description: "{{ doc('served_model') }}"}
      - {name: served_by, description: "{{ doc('served_by') }}"}
      - {name: system_fingerprint, description: "{{ doc('system_fingerprint') }}"}
      - {name: watch_role, description: "{{ doc('watch_role') }}"}
      - {name: records, description: "{{ doc('records') }}"}
      - {name: hashed, description: Records that have a hash of their prompt's words.}
      - {name: strictly_valid, description: "{{ doc('strictly_valid') }}"}
      - {name: scored, description: Valid answers that count in the hierarchies.}
      - {name: conflicts, description: "{{ doc('conflicts') }}"}
      - {name: mismatches, description: "{{ doc('mismatches') }}"}
      - {name: inferred_repeats, description: "{{ doc('inferred_repeats') }}"}
      - {name: last_changed_in_file_id, description: "{{ doc('last_changed_in_file_id') }}"}
      - {name: first_timestamp, description: The earliest timestamp among the records.}
      - {name: is_simulated, description: "{{ doc('is_simulated') }}"}
