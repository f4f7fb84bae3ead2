"""One module for each command or small family of commands. Each exposes a Typer `app`."""
