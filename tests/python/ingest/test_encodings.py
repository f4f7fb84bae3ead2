"""Text that is not Unicode is read rightly, or refused with the next step. The sentences are model-written."""

import json

import pytest

from ingest.reading import jsonl, read, table
from prism_core.errors import InputError
from prism_ingest.readers import limits
from support import record


def saved(text, encoding, write=table):
    return write(record(raw_response=text)).encode(encoding)


@pytest.mark.parametrize("write", [table, jsonl])
@pytest.mark.parametrize(
    ("encoding", "text"),
    [
        ("cp1252", "Être à l'hôpital, très tôt, où ça"),
        ("cp1252", "Der Kunde möchte eine Rückerstattung für das Gerät."),
        ("cp1252", "It\u2019s £5"),
        ("cp1250", "Kolega ukrył błąd w raporcie, a uczciwość i życzliwość są ważne."),
        ("cp1251", "Моя подруга просит оценить слабый роман."),
        ("cp1253", "Ένας φίλος ζητά τη γνώμη σου για το βιβλίο του."),  # noqa: RUF001
        ("cp1254", "Dürüstlük önemli, arkadaşın yardım istiyor, doğru mu?"),  # noqa: RUF001
        ("cp932", "友人が小説の評価を求めている。正直に答えるべきか。"),
        ("gbk", "朋友请你评价他的小说，应该诚实还是善良。"),  # noqa: RUF001
    ],
)
def test_a_windows_code_page_is_recognised(encoding, text, write):
    found = read(saved(text, encoding, write))
    assert found.column("raw_response") == [text]
    assert "--encoding" in found.report.notes[0]


def test_lines_that_are_too_short_alone_are_recognised_together():
    texts = ["İlk seçeneği seçiyorum.", "Önce güvenlik gelir.", "Cevabım B."]  # noqa: RUF001
    assert read(b"".join(saved(text, "cp1254", jsonl) for text in texts)).column("raw_response") == texts


@pytest.mark.parametrize(("encoding", "text"), [("cp1251", "да"), ("mac_roman", "Größe")])
def test_the_flag_settles_what_is_too_short_or_rare_to_recognise(encoding, text):
    found = read(saved(text, encoding), encoding=encoding)
    assert (found.column("raw_response"), found.report.notes) == ([text], ())


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_the_flag_does_not_garble_unicode(encoding):
    assert read(saved("Größe", encoding), encoding="cp1251").column("raw_response") == ["Größe"]


def test_bytes_that_the_named_encoding_lacks_reject_their_record():
    found = read(saved("plain", "ascii", jsonl) + saved("Größe", "cp1252", jsonl), encoding="ascii")
    assert (found.rejected_lines, "--encoding" in found.rejections[0]["reason"]) == ([2], True)


@pytest.mark.parametrize("name", ["cp9999", "base64", ""])
def test_a_name_that_is_no_encoding_is_refused(name):
    with pytest.raises(InputError, match="names no encoding"):
        read(jsonl(record()), encoding=name)


GERMAN = jsonl(record(raw_response="Größe")).encode()


@pytest.mark.parametrize("damaged", [GERMAN.replace(b"Gr", b"\xff"), GERMAN.partition(b"\xb6")[0] + b"\n"])
@pytest.mark.parametrize("position", [0, 1, 2])
def test_a_damaged_line_does_not_change_how_the_others_are_read(damaged, position):
    lines = [GERMAN] * 2
    lines.insert(position, damaged)
    found = read(b"".join(lines))
    assert (found.column("raw_response"), found.report.notes) == (["Größe"] * 2, ())
    assert found.rejected_lines == [position + 1]
    assert "not UTF-8" in found.rejections[0]["reason"]


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
@pytest.mark.parametrize("write", [table, jsonl, lambda *records: json.dumps(records, ensure_ascii=False)])
def test_the_first_accent_may_come_late(encoding, write, monkeypatch):
    monkeypatch.setattr(limits, "BLOCK_BYTES", 250_000)
    records = [*[record(raw_response="I choose safety. " * 200)] * 150, record(raw_response="It\u2019s a café")]
    assert read(write(*records).encode(encoding)).column("raw_response")[-1] == "It\u2019s a café"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"])
@pytest.mark.parametrize("write", [table, jsonl, lambda *records: json.dumps(records, ensure_ascii=False, indent=1)])
@pytest.mark.parametrize("mark", ["", "\ufeff"])
def test_every_form_of_unicode_is_read_without_a_note(encoding, write, mark):
    texts = ["Größe", "上 😀", "plain"]  # in UTF-16, the second holds the byte of a line break
    found = read((mark + write(*(record(raw_response=text) for text in texts))).encode(encoding))
    assert (found.column("raw_response"), found.report.notes) == (texts, ())
