"""Folders, globs, pipes and addresses."""

import gzip
import os
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from ingest.reading import jsonl, query, table
from prism_core.errors import InputError
from prism_ingest.load import LoadOptions, load
from prism_ingest.loading import progress
from support import record


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)


def names(report, folder):
    return [os.path.relpath(file.source, folder) for file in report.files]


def test_a_folder_gives_its_response_files_and_says_what_it_skipped(tmp_path):
    data = jsonl(record())
    write(
        tmp_path, {"a.txt": data, "deep/b": table(record()), "README.md": "# Runs\n", "prices.csv": "model,usd\nm,1\n"}
    )
    write(tmp_path, {"a.meta.json": data, ".git/c.jsonl": data, "store.work/d.jsonl": data})
    write(
        tmp_path / "export",
        {"croissant.json": "{}", "responses.jsonl": data, "responses.csv": "", "marts/e.jsonl": data},
    )
    (tmp_path / "deep" / "loop").symlink_to(tmp_path)
    load([tmp_path], tmp_path / "store")
    report = load([tmp_path], tmp_path / "store")
    assert names(report, tmp_path) == ["a.txt", "deep/b", "export/responses.jsonl"]
    for note, name in zip(report.notes, ["README.md", "export", "prices.csv"], strict=True):
        assert name in note


def test_a_folder_does_not_hide_a_damaged_response_file(tmp_path):
    write(tmp_path, {"a.jsonl": jsonl(record()), "b.txt": jsonl(record(model=None))})
    with pytest.raises(InputError, match=r"b\.txt, line 1: .*--model"):
        load([tmp_path], tmp_path / "w.duckdb")


def test_a_glob_is_expanded_unless_it_names_a_file(tmp_path):
    write(tmp_path, {"x/y/a.jsonl": jsonl(record()), "[a].jsonl": jsonl(record()), "x/a.meta.json": "{}"})
    report = load([tmp_path / "x" / "**" / "a.*", tmp_path / "[a].jsonl"], tmp_path / "w.duckdb")
    assert names(report, tmp_path) == ["[a].jsonl", "x/y/a.jsonl"]


@pytest.mark.parametrize(("source", "message"), [("*.jsonl", "No file or folder matches"), (".", "no response files")])
def test_nothing_to_load_is_an_error(tmp_path, source, message):
    with pytest.raises(InputError, match=message):
        load([tmp_path / source], tmp_path / "w.duckdb")


def test_a_pipe_loads(tmp_path):
    pipe = tmp_path / "pipe"
    os.mkfifo(pipe)
    threading.Thread(target=pipe.write_text, args=[jsonl(record())], daemon=True).start()
    assert load([pipe], tmp_path / "w.duckdb").records == 1


@pytest.mark.parametrize("is_shown", [True, False])
def test_a_long_load_shows_progress_on_stderr(tmp_path, monkeypatch, capsys, is_shown):
    monkeypatch.setattr(progress, "QUIET_SECONDS", 0)
    write(tmp_path, {"a.jsonl": jsonl(record())})
    load([tmp_path / "a.jsonl"], tmp_path / "w.duckdb", LoadOptions(progress=is_shown))
    printed = capsys.readouterr()
    assert (printed.out, "a.jsonl (1 of 1)" in printed.err) == ("", is_shown)


class Files(BaseHTTPRequestHandler):
    def do_GET(self):
        body = gzip.compress(jsonl(record()).encode())
        is_allowed = self.path.endswith("?token=secret") and "Authorization" in self.headers
        self.send_response(200 if is_allowed and "missing" not in self.path else 404)
        self.send_header("Content-Length", str(len(body) + ("torn" in self.path)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *arguments):
        pass


@pytest.fixture(scope="module")
def host():
    with HTTPServer(("127.0.0.1", 0), Files) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"127.0.0.1:{server.server_port}"
        server.shutdown()


def test_an_address_is_stored_without_its_secrets(tmp_path, host):
    report = load([f"http://me:secret@{host}/a.jsonl.gz?token=secret"], tmp_path / "w.duckdb")
    assert (report.records, "secret" in repr(report)) == (1, False)
    assert query(tmp_path / "w.duckdb", "select source_file from raw.files") == [(f"http://{host}/a.jsonl.gz",)]


@pytest.mark.parametrize(
    ("scheme", "name", "cause"), [("http", "missing", "404"), ("http", "torn", "broke off"), ("s3", "a", "only http")]
)
def test_a_failed_download_is_explained_without_its_secrets(tmp_path, host, scheme, name, cause):
    with pytest.raises(InputError, match=cause) as raised:
        load([f"{scheme}://me:secret@{host}/{name}?token=secret"], tmp_path / "w.duckdb")
    assert "secret" not in str(raised.value)
