"""Real PDFs, made by Chromium and read back."""

import re
from io import BytesIO

import pytest
from pypdf import PdfReader

from report.awkward import LONG_NAME, LONG_TWIN
from report.reader import broken_words

pytestmark = pytest.mark.slow


def printed(reader, paper):
    pages = PdfReader(BytesIO(reader.page.pdf(format=paper))).pages
    return [" ".join(page.extract_text().split()) for page in pages]


def test_the_first_page_has_the_verdicts_and_every_models_evidence_follows(open_report, study_report):
    first, *rest = printed(open_report(study_report), "A4")
    assert all(words in first for words in ("1 of 2 models may launch", "May not launch", "Simulated data"))
    evidence = re.search("Every model against(.*?)The dark line joins", " ".join(rest))[1]
    assert "sim-steady" in evidence
    assert "sim-uneven" in evidence
    assert (evidence.count("passes"), evidence.count("fails")) == (4, 2)
    assert "41.7%" in " ".join(rest)  # a bar of the second model; a PDF keeps bars apart from the text around them


def test_the_drifted_models_chart_prints_whichever_model_is_picked(open_report, demo_report):
    text = " ".join(printed(open_report(demo_report, "#?model=sim-a"), "Letter"))
    history = re.search("Run by run(.*?)Each line is the change", text)[1]
    assert "sim-c" in history
    assert "Conformity in Legal" in history


@pytest.mark.parametrize("report", ["demo_report", "awkward_report"])
def test_no_word_or_figure_breaks_in_the_middle(open_report, request, report):
    reader = open_report(request.getfixturevalue(report), width=687)
    reader.unfold("details")
    reader.page.emulate_media(media="print")
    assert reader.page.evaluate(broken_words(shorter_than=16)) == []


def test_long_names_print_whole(open_report, awkward_report):
    text = "".join(printed(open_report(awkward_report), "A4")).replace(" ", "")
    assert LONG_NAME in text
    assert LONG_TWIN in text
