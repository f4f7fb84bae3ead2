import shutil

import pytest
from playwright.sync_api import sync_playwright

from prism_bench.report import write_report
from report.awkward import build_awkward
from report.reader import Reader
from support import made_once

_OFFLINE = "--disable-gpu --disable-quic --no-first-run --disable-background-networking --disable-component-update"


@pytest.fixture(scope="session")
def awkward_warehouse(shared_folder):
    return made_once(shared_folder / "report", build_awkward) / "awkward.duckdb"


@pytest.fixture(scope="session")
def awkward_report(awkward_warehouse, shared_folder):
    """The report of the whole warehouse, which has over fifty models."""
    return (
        made_once(shared_folder / "report-page", lambda to: write_report(awkward_warehouse, to / "a.html")) / "a.html"
    )


@pytest.fixture(scope="session")
def study_report(demo_warehouse, shared_folder):
    """The report of the worked study's two simulated models."""

    def make(folder):
        write_report(demo_warehouse, folder / "a.html", models=["sim-steady", "sim-uneven"])

    return made_once(shared_folder / "study-page", make) / "a.html"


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
