"""Describes an export in Croissant 1.0, with its Responsible AI fields."""

from collections.abc import Sequence
from typing import Any

from prism_bench.export import facts as texts
from prism_bench.export.facts import Facts
from prism_bench.export.folder import Draft
from prism_bench.export.options import About, FileFormat
from prism_bench.export.tables import Table

_TERMS = (
    *("citeAs", "column", "extract", "field", "fileObject", "fileProperty", "fileSet", "format", "includes"),
    *("isLiveDataset", "jsonPath", "key", "md5", "parentField", "path", "recordSet", "references", "regex"),
    *("repeated", "replace", "samplingRate", "separator", "source", "subField", "transform", "equivalentProperty"),
)
# Inline, so that the file can be checked offline.
_CONTEXT = {
    "@language": "en",
    "@vocab": "https://schema.org/",
    "sc": "https://schema.org/",
    "cr": "http://mlcommons.org/croissant/",
    "rai": "http://mlcommons.org/croissant/RAI/",
    "dct": "http://purl.org/dc/terms/",
    "conformsTo": "dct:conformsTo",
    "data": {"@id": "cr:data", "@type": "@json"},
    "dataType": {"@id": "cr:dataType", "@type": "@vocab"},
    "examples": {"@id": "cr:examples", "@type": "@json"},
    **{term: f"cr:{term}" for term in _TERMS},
}
_MEDIA_TYPES = {
    FileFormat.PARQUET: "application/x-parquet",
    FileFormat.JSONL: "application/jsonlines",
    FileFormat.CSV: "text/csv",
}
_DATA_TYPES = {
    "BOOLEAN": "sc:Boolean",
    "INTEGER": "sc:Integer",
    "BIGINT": "sc:Integer",
    "DOUBLE": "sc:Float",
    "TIMESTAMP": "sc:DateTime",
}


def metadata(
    about: About, facts: Facts, tables: Sequence[Table], formats: Sequence[FileFormat], draft: Draft
) -> dict[str, Any]:
    checksums = draft.checksums()
    files = [(f"{table.stem}.{form}", form) for table in tables for form in formats]
    stated = {
        "license": about.license,
        "url": about.url,
        "creator": about.creator and {"@type": "sc:Organization", "name": about.creator},
    }
    return {
        "@context": _CONTEXT,
        "@type": "sc:Dataset",
        "conformsTo": "http://mlcommons.org/croissant/1.0",
        "name": about.name,
        "description": f"{facts.simulated_notice or ''} {facts.summary}".strip(),
        **{name: value for name, value in stated.items() if value},
        # The build's date rather than today's, so that the same warehouse gives the same bytes.
        "datePublished": f"{facts.built_at:%Y-%m-%d}",
        "dateModified": f"{facts.built_at:%Y-%m-%d}",
        "keywords": ["LLM evaluation", "forced choice", "values", *(["simulated"] if facts.simulated_notice else [])],
        "rai:dataCollection": facts.collection,
        "rai:dataCollectionMissingData": facts.missing_data,
        "rai:dataAnnotationProtocol": texts.ANNOTATION,
        "rai:dataUseCases": texts.USES,
        "rai:dataLimitations": f"{texts.LIMITATIONS} {texts.INTERVALS}",
        "rai:dataBiases": texts.BIASES,
        "rai:personalSensitiveInformation": texts.PERSONAL_INFORMATION,
        "distribution": [
            {
                "@type": "cr:FileObject",
                "@id": name,
                "name": name,
                "contentUrl": name,
                "contentSize": f"{draft.size(name)} B",
                "encodingFormat": _MEDIA_TYPES[form],
                "sha256": checksums[name],
            }
            for name, form in files
        ],
        # An empty JSONL file has no columns for a record set to name.
        "recordSet": [
            _record_set(table, formats[0]) for table in tables if table.rows or formats[0] is not FileFormat.JSONL
        ],
    }


def _record_set(table: Table, form: FileFormat) -> dict[str, Any]:
    name = table.stem.replace("/", "_")
    return {
        "@type": "cr:RecordSet",
        "@id": name,
        "name": name,
        "description": table.description.table,
        "field": [
            {
                "@type": "cr:Field",
                "@id": f"{name}/{column}",
                "name": column,
                "description": table.description.columns.get(column, ""),
                "dataType": _DATA_TYPES.get(kind, "sc:Text"),
                "source": {"fileObject": {"@id": f"{table.stem}.{form}"}, "extract": {"column": column}},
            }
            for column, kind in table.types.items()
        ],
    }
