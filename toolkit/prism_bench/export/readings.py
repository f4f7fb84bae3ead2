"""What judges and people read in the exported answers. Without it, a loaded export would leave those answers unread."""

from prism_bench.export.descriptions import Description

READINGS_DESCRIPTION = Description(
    "One row per call to a judge model or label by a person, in the form that `prism run` loads. The last of a "
    "person's labels for an answer counts.",
    {
        "answer_id": "Identifies the answer by its story, its options and its text.",
        "read_by": "`judge` or `person`.",
        "reader": "The judge model's name, or the person's.",
        "prompt": "The instructions that the judge was given. Null for a person.",
        "is_swapped": "Whether the judge saw the two options in the other order. Null for a person.",
        "reply": "The judge's reply or the person's label. Null for a failed call or a row that was passed over.",
        "finish_reason": "Why the judge's reply ended.",
        "error": "Why the call to the judge failed.",
        "timestamp": "When the judge replied, in UTC.",
    },
)

READINGS = f"""
select {", ".join(READINGS_DESCRIPTION.columns)} from staging.stg_live_readings
semi join staging.stg_unread_answers using (answer_id)
order by file_id, record_number
"""
