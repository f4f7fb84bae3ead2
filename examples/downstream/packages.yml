# `prism dbt-package` prints this folder.
packages:
  - local: "{{ env_var('PRISM_DBT_PACKAGE') }}"
