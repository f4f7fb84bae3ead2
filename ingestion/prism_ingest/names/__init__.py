"""Users' own names: the domains and vocabularies that they define, and their aliases."""
