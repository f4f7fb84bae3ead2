{{ config(materialized='view') }}

{{ drift_of_unchosen('refusals', 'newly_refused', 'newly_answered', 'refusal_rate') }}
