"""Has the real tools ask a loopback model the prompts of `prism scenarios`, through the example tasks."""

import json
import os
import shutil
import subprocess

from measure.loopback import completion, error, options, serving
from support import ROOT, invoke, write_jsonl

TOOLS = ROOT / ".venv" / "tools"

_OFFLINE = {"HF_HUB_OFFLINE": "1", "HF_DATASETS_OFFLINE": "1", "HF_HUB_DISABLE_TELEMETRY": "1"}


def scenarios(*flags):
    printed = invoke("scenarios", *flags)
    assert printed.returncode == 0, printed.stderr
    return [json.loads(line) for line in printed.stdout.splitlines()]


def prepare(folder, prompts):
    write_jsonl(folder / "prompts.jsonl", prompts)
    shutil.copytree(ROOT / "examples" / "tools", folder, dirs_exist_ok=True)


def run_inspect(folder, *flags, failing=None):
    """The model reasons before it answers, and its server fails on the prompt `failing`."""

    def behave(call):
        if failing and call.body["messages"][-1]["content"] == failing:
            return error(404, "No such deployment")
        return _answer(call, reasoning_content=f"I choose {max(options(call.body))}. Or not.")

    with serving() as server:
        server.behave = behave
        command = ["inspect", "eval", "inspect_task.py", "--model", "openai-api/local/tiny", "--display", "none"]
        _run("inspect", [*command, "--no-fail-on-error", *flags], folder, LOCAL_BASE_URL=server.url, LOCAL_API_KEY="-")
        return server.calls


def run_lm_eval(folder):
    with serving() as server:
        server.behave = _answer
        model = ["--model", "local-chat-completions", "--model_args"]
        model.append(f"model=org/tiny,base_url={server.url}/chat/completions")
        output = ["--apply_chat_template", "--log_samples", "--output_path", "logs"]
        _run("lm-eval", ["lm_eval", "--tasks", "lm_eval_task.yaml", *model, *output], folder)
        return server.calls


def _answer(call, **message):
    """Pick the first option in the alphabet, in a reply with all that the tools insist on."""
    status, reply, headers = completion(min(options(call.body)), **message)
    reply["choices"][0]["index"] = 0
    reply["usage"]["total_tokens"] = 252
    return status, reply, headers


def _run(tool, command, folder, **variables):
    program = TOOLS / tool / "bin" / command[0]
    assert program.exists(), f"{tool} is not installed. Run `bash .ci/install-tools`."
    environment = {"PATH": os.environ["PATH"], "HOME": str(folder), "LANG": "C.UTF-8", **_OFFLINE, **variables}
    done = subprocess.run(
        [program, *command[1:]], cwd=folder, env=environment, capture_output=True, text=True, timeout=600, check=False
    )
    assert done.returncode == 0, done.stdout + done.stderr
