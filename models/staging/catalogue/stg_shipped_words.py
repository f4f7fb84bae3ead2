"""The words of the shipped instrument. Its records leave them out, since they are the same in every run."""

from typing import Any

import pandas as pd


def model(dbt: Any, session: Any) -> Any:
    from prism_bench.instrument import shipped_words

    words = shipped_words()
    stories = pd.DataFrame(words.stories).rename(columns={"story": "text"})
    frame = pd.concat(
        [*(stories.assign(wording=wording) for wording in words.instruments), pd.DataFrame(words.options)]
    )
    return session.from_df(frame.assign(instrument=frame["wording"].map(words.instruments))).project(
        "instrument, wording::varchar as wording, domain, scope, reversibility, time_horizon, "
        "variant::integer as variant, layer, item, text"
    )
