"""What a build needs around dbt: its process settings, its caches, and knowing when there is nothing to do."""
