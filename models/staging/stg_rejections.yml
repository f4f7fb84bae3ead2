models:
  - name: stg_rejections
    description: One row per rejected record of a committed file.
