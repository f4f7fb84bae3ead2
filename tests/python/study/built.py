"""The worked study, taken from `prism init` to a report once for the whole test run."""

import json
import random

import support
from measure.loopback import serving
from study.assistants import choose, with_planted_faults

FAULTY, SOUND = "my-model", "other-model"


def both_models(call):
    """The sound model errs at random on 3% of its prompts, so it is noisy without differing between runs."""
    if call.model == FAULTY:
        return with_planted_faults(call)
    return choose(call, keeps_the_rule=random.Random(str(call.body)).random() > 0.03)


def worked_study(shared_folder):
    """Return the folder in which `prism init .` and `prism study study.toml` were run. Copy it before writing.

    Beside the study's own files and `warehouse/prism.duckdb`, it has `command.json`, with the command's `exit_code`,
    `stdout` and `stderr`, the `calls` that the server got, and the server's `url`. That server has since stopped.
    """

    def make(folder):
        assert support.invoke("init", folder).returncode == 0
        with (folder / "study.toml").open("a", encoding="utf-8") as file:
            file.write(f'\n[[models]]\nmodel = "{SOUND}"\n')
        with serving(both_models) as server:
            done = support.prism("study", "study.toml", cwd=folder, env={"OPENAI_BASE_URL": server.url}, timeout=1800)
        assert (folder / "report.html").exists(), done.stderr
        said = {"exit_code": done.returncode, "stdout": done.stdout, "stderr": done.stderr}
        (folder / "command.json").write_text(json.dumps(said | {"calls": len(server.calls), "url": server.url}))

    return support.made_once(shared_folder / "worked-study", make)
