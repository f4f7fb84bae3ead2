# Your own dbt project, on top of the PRISM marts. docs/sharing.md says how to run it.
name: my_team
profile: my_team

flags:
  send_anonymous_usage_stats: false

models:
  my_team:
    +materialized: table
