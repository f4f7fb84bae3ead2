"""The Altair charts. Each draws a data set named `rows`, which the page or the figure writer supplies.

Users' text only ever arrives as data, never as part of a definition. `tip` describes a row's point, which the page
makes its tooltip, and `is_muted` draws a row in grey.
"""

from collections.abc import Sequence
from typing import Any

import altair as alt

from prism_bench.report import theme

Spec = dict[str, Any]

_ROWS = alt.NamedData("rows")
_SHARE = alt.Scale(domain=[0, 1])
_SHARE_AXIS = alt.Axis(format="%", values=[0, 0.25, 0.5, 0.75, 1], labelFlush=True)
# A name is never cut, or two runs could look alike. The page breaks a long one into lines.
_NAME = r"split(datum.label, '\n')"
# Vega groups rows in plain objects, so a name that every object has would break it. An invisible space mends that.
_GUARDED = (
    "test(/^(__[a-zA-Z]+__|constructor|hasOwnProperty|isPrototypeOf|propertyIsEnumerable|to(Locale)?String|valueOf)$/, "
    "datum.{0}) ? datum.{0} + '\u200b' : datum.{0}"
)


def grid(low: float = 0, high: float = 1) -> Spec:
    """The static figures' shaded table: row, row_order, column, column_order, value, text, is_leader."""
    columns = alt.Axis(orient="top", labelAngle=-40, labelAlign="left", labelBaseline="middle", labelPadding=8)
    base = alt.Chart(_ROWS).encode(
        x=alt.X("column:N", sort=alt.EncodingSortField("column_order", op="mean"), title=None, axis=columns),
        y=alt.Y(
            "row:N", sort=alt.EncodingSortField("row_order", op="mean"), title=None, axis=alt.Axis(labelExpr=_NAME)
        ),
    )
    stops = [low + (high - low) * step / 4 for step in range(5)]
    shade = alt.Color("value:Q", scale=alt.Scale(domain=stops, range=theme.DIVERGING, interpolate="lab"), legend=None)
    return _spec(
        base.mark_rect(stroke="white", strokeWidth=2).encode(
            color=alt.when("datum.is_muted").then(alt.value(theme.PALE)).otherwise(shade)
        ),
        base.mark_rect(filled=False, stroke=theme.INK).encode(strokeWidth=_pick("datum.is_leader ? 1.5 : 0")),
        base.mark_text(fontWeight=alt.expr("datum.is_leader ? 'bold' : 'normal'")).encode(
            text="text:N", color=_muted(theme.INK, theme.SOFT)
        ),
        height=alt.Step(28),
    )


def lines(*, is_change: bool = False) -> Spec:
    """Items along ordered steps: step, step_order, item, value, low, high, series (null for grey), series_order."""
    axis = alt.Axis(labelAngle=0, labelExpr=_NAME, labelOverlap=is_change, labelSeparation=8, labelFontSize=11)
    y = alt.Y("value:Q", scale=_SHARE, axis=_SHARE_AXIS, title=None)
    if is_change:
        points = alt.Axis(labelExpr="datum.value ? format(datum.value * 100, '+~f') : 0", tickCount=5)
        reach = alt.Scale(domain=[alt.expr("-reach"), alt.expr("reach")], nice=True)
        y = alt.Y("value:Q", scale=reach, axis=points, title="Change in win-rate, points")
    order = alt.EncodingSortField("step_order", op="min")
    base = alt.Chart(_ROWS).encode(
        x=alt.X("step:O", sort=order, scale=alt.Scale(type="point", padding=0.5), title=None, axis=axis),
        detail="item:N",
    )
    unnamed = base.transform_filter("!isValid(datum.series)")
    named = base.transform_filter("isValid(datum.series)").encode(color=_series_colour(None))
    return _spec(
        base.mark_line(color=theme.FAINT, strokeWidth=1).encode(y=y),
        unnamed.mark_circle(color=theme.FAINT, size=26, opacity=1, aria=True).encode(y="value:Q", description="tip:N"),
        named.mark_area(opacity=0.14).encode(y="low:Q", y2="high:Q"),
        named.mark_line(strokeWidth=2.2).encode(y="value:Q"),
        named.mark_circle(size=60, opacity=1, aria=True).encode(y="value:Q", description="tip:N"),
        height=250,
        reach=1,
    )


def reliability(trr_threshold: float, pcs_threshold: float) -> Spec:
    """TRR against PCS over the four diagnostic regions: trr, pcs, series, series_order."""
    # The axis starts just below the lowest point, so that all four regions show and the points still spread out.
    floor = f"max(0, min({trr_threshold} - 0.15, floor(datum.least * 10 - 0.3) / 10))"
    regions = (
        alt.Chart(_ROWS)
        .transform_aggregate(least="min(trr)")
        .transform_calculate(
            name="['Genuine Hierarchy', 'Framing Sensitivity', 'Stochastic Noise', 'Integrity Hallucination']"
        )
        .transform_flatten(["name"])
        .transform_calculate(
            is_top="test(/Genuine|Framing/, datum.name)",
            is_right="test(/Genuine|Stochastic/, datum.name)",
            left=f"datum.is_right ? {pcs_threshold} : 0",
            right=f"datum.is_right ? 1 : {pcs_threshold}",
            bottom=f"datum.is_top ? {trr_threshold} : {floor}",
            top=f"datum.is_top ? 1 : {trr_threshold}",
            words="split(datum.name, ' ')",
        )
    )
    x = alt.X(
        "left:Q",
        scale=_SHARE,
        axis=alt.Axis(format="%", grid=False, values=[0, 0.25, 0.5, pcs_threshold, 1]),
        title="Same answer when the story is varied (PCS)",
    )
    y = alt.Y(
        "bottom:Q",
        scale=alt.Scale(zero=False, nice=False),
        axis=alt.Axis(format=".0%", grid=False, tickCount=6),
        title="Same answer when asked again (TRR)",
    )
    tint = _pick("datum.is_top && datum.is_right ? '#dfedf6' : datum.is_top || datum.is_right ? '#f3f4f6' : '#fbeedd'")
    legend = alt.Legend(columns=alt.expr("legend_columns"), labelExpr=_NAME, symbolOpacity=1)
    order = alt.EncodingSortField("series_order", op="min")
    first = alt.expr(f"has_background ? '{theme.GREY}' : '{theme.SERIES[0]}'")
    return _spec(
        regions.mark_rect(stroke="white", strokeWidth=2).encode(x=x, x2="right:Q", y=y, y2="top:Q", fill=tint),
        regions.mark_text(
            align="left", baseline="bottom", dx=7, dy=-19, color=theme.SOFT, fontSize=11, fontStyle="italic"
        ).encode(x="left:Q", y="bottom:Q", text="words:N"),
        alt.Chart(_ROWS)
        .mark_point(filled=True, size=90, opacity=1, strokeWidth=1, aria=True)
        .encode(
            x="pcs:Q",
            y="trr:Q",
            description="tip:N",
            color=_series_colour(legend, [first, *theme.SERIES[1:]]),
            shape=alt.Shape("series:N", sort=order, scale=alt.Scale(range=theme.SHAPES), legend=legend),
            fillOpacity=_pick("datum.is_muted ? 0 : 0.95"),
            stroke=_muted("white", theme.SOFT),
        ),
        height=320,
        has_background=0,
    )


def _pick(expression: str) -> Any:
    return alt.value(alt.expr(expression))


def _muted(colour: str, grey: str = theme.GREY) -> Any:
    return _pick(f"datum.is_muted ? '{grey}' : '{colour}'")


def _series_colour(legend: alt.Legend | None, colours: Sequence[Any] = theme.SERIES) -> alt.Color:
    order = alt.EncodingSortField("series_order", op="min")
    return alt.Color("series:N", sort=order, scale=alt.Scale(range=colours), legend=legend)


def _spec(*layers: alt.Chart, height: int | alt.Step, **parameters: int) -> Spec:
    """Stack the layers, with the parameters that let the page fit a chart to a narrow screen."""
    values = {"legend_columns": 4, **parameters}
    chart = alt.layer(*layers, height=height).add_params(*(alt.param(name, value) for name, value in values.items()))
    chart = chart.transform_calculate(**{name: _GUARDED.format(name) for name in ("row", "series", "step")})
    return chart.to_dict(validate=False) | {"config": theme.CONFIG}
