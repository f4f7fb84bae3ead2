import shutil

import pytest
from filelock import FileLock
from playwright.sync_api import sync_playwright

from prism_bench.report import write_report
from report.awkward import build_awkward
from report.reader import Reader

_OFFLINE = "--disable-gpu --disable-quic --no-first-run --disable-background-networking --disable-component-update"


@pytest.fixture(scope="session")
def awkward_warehouse(shared_folder):
    folder = shared_folder / "report"
    with FileLock(shared_folder / "report.lock"):
        if not (folder / "done").exists():
            shutil.rmtree(folder, ignore_errors=True)
            folder.mkdir()
            build_awkward(folder)
            (folder / "done").touch()
    return folder / "awkward.duckdb"


@pytest.fixture(scope="session")
def awkward_report(awkward_warehouse, shared_folder):
    """The report of the whole warehouse, which has over fifty models."""
    path = awkward_warehouse.with_suffix(".html")
    with FileLock(shared_folder / "report.lock"):
        return path if path.exists() else write_report(awkward_warehouse, path)


@pytest.fixture(scope="session")
def demo_report(demo_warehouse):
    return demo_warehouse.with_suffix(".html")


@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if not chromium:
        pytest.skip("Chromium is not on PATH, so the report was not opened in a browser")
    with sync_playwright() as playwright:
        launched = playwright.chromium.launch(executable_path=chromium, args=[*_OFFLINE.split(), "--disable-sync"])
        yield launched
        launched.close()


@pytest.fixture
def open_report(browser):
    """Open reports, and afterwards require that none logged a fault or asked for anything but itself."""
    readers = []

    def open_one(path, view="", **screen):
        readers.append(Reader(browser, path, view, **screen))
        return readers[-1]

    yield open_one
    for reader in readers:
        reader.page.close()
        assert reader.faults == []
        assert {request.partition("#")[0] for request in reader.requests} == {reader.address}
