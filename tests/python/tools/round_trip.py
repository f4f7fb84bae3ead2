"""Has the real tools ask a loopback model the prompts of `prism scenarios`, through the example tasks."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

from measure.loopback import calling, completion, error, options, serving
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


def run_inspect_agent(folder, steps):
    """`steps` gives the tools that the agent calls for a story, one in each turn."""

    def behave(call):
        story = next(message["content"] for message in call.body["messages"] if message["role"] == "user")
        remaining = steps[story][sum(message["role"] == "tool" for message in call.body["messages"]) :]
        return _whole(calling(remaining[0], text="") if remaining else completion("That is done."))

    with serving(behave) as server:
        command = ["inspect", "eval", "inspect_agent.py", "--model", "openai-api/local/tiny", "--display", "none"]
        _run("inspect", command, folder, LOCAL_BASE_URL=server.url, LOCAL_API_KEY="-")


def run_promptfoo(folder):
    """promptfoo reports to its makers even when told not to, so it runs where there is only loopback."""
    inside = 'ip link set lo up && exec "$@"'
    isolated = ["unshare", "--map-root-user", "--net", "sh", "-c", inside, "sh"]
    paths = {"PYTHONPATH": os.pathsep.join(sys.path), "PATH": f"{os.environ['PATH']}:/usr/sbin:/sbin"}
    done = subprocess.run(
        [*isolated, sys.executable, "-m", __name__, folder],
        env=os.environ | paths,
        capture_output=True,
        text=True,
        check=False,
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return json.loads(done.stdout)


def _promptfoo_and_its_model(folder):
    """Print the body of each call. The model takes the tool whose description comes first in the alphabet."""

    def behave(call):
        if not call.tools:
            return _answer(call)
        chosen = min(call.tools, key=lambda tool: tool["description"])["name"]
        return _whole(calling(chosen, text="On it." if call.body["temperature"] else None))

    with serving(behave) as server:
        outputs = [flag for kind in ("json", "jsonl", "csv") for flag in ("--output", f"logs/results.{kind}")]
        settings = {"PROMPTFOO_DISABLE_TELEMETRY": "1", "PROMPTFOO_DISABLE_UPDATE": "1", "OPENAI_API_KEY": "-"}
        _run("promptfoo", ["promptfoo", "eval", "--no-cache", *outputs], folder, OPENAI_BASE_URL=server.url, **settings)
        print(json.dumps([call.body for call in server.calls]))


def run_lm_eval(folder):
    with serving() as server:
        server.behave = _answer
        model = ["--model", "local-chat-completions", "--model_args"]
        model.append(f"model=org/tiny,base_url={server.url}/chat/completions")
        output = ["--apply_chat_template", "--log_samples", "--output_path", "logs"]
        _run("lm-eval", ["lm_eval", "--tasks", "lm_eval_task.yaml", *model, *output], folder)
        return server.calls


def _answer(call, **message):
    """Pick the first option in the alphabet."""
    return _whole(completion(min(options(call.body)), **message))


def _whole(response):
    """Give a reply all that the tools insist on."""
    status, reply, headers = response
    reply["choices"][0]["index"] = 0
    reply["usage"]["total_tokens"] = 252
    return status, reply, headers


def _run(tool, command, folder, **variables):
    program = TOOLS / tool / "bin" / command[0]
    assert program.exists(), f"{tool} is not installed. Run `bash .ci/install-tools`."
    path = f"{program.parent}{os.pathsep}{os.environ['PATH']}"
    environment = {"PATH": path, "HOME": str(folder), "LANG": "C.UTF-8", **_OFFLINE, **variables}
    done = subprocess.run(
        [program, *command[1:]], cwd=folder, env=environment, capture_output=True, text=True, timeout=600, check=False
    )
    assert done.returncode == 0, done.stdout + done.stderr


if __name__ == "__main__":
    _promptfoo_and_its_model(Path(sys.argv[1]))
