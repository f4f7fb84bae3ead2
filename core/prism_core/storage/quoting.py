"""Puts text into SQL."""


def sql_text(text: object) -> str:
    """Quote a value for the few statements that take no parameters."""
    return "'" + str(text).replace("'", "''") + "'"


def sql_name(name: str) -> str:
    """Quote the name of a schema, table or column."""
    return '"' + name.replace('"', '""') + '"'
