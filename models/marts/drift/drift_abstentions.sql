{{ config(materialized='view') }}

{{ drift_of_unchosen(
    'abstentions', 'newly_abstained', 'no_longer_abstained', 'abstention_rate',
    "coalesce(tests.item, 'ALL') as abstained_with"
) }}
