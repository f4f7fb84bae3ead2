{{ config(materialized='view') }}

select status, built_at from {{ source('meta', 'status') }}
