"""The Altair charts. Each draws a data set named `rows`, which the page or the figure writer supplies.

Users' text only ever arrives as data, never as part of a definition. In every chart `tip` is a row's tooltip, and
`is_muted` draws it in grey.
"""

from collections.abc import Sequence
from typing import Any

import altair as alt

from prism_bench.report import theme

Spec = dict[str, Any]

_ROWS = alt.NamedData("rows")
_SHARE = alt.Scale(domain=[0, 1])
_SHARE_AXIS = alt.Axis(format="%", values=[0, 0.25, 0.5, 0.75, 1], labelFlush=True)
# A long name loses its middle, since models of one family differ at either end.
_NAME = "truncate(datum.label, label_length, 'center', '…')"
# Vega groups rows in plain objects, so a name that every object has would break it. An invisible space mends that.
_GUARDED = (
    "test(/^(__[a-zA-Z]+__|constructor|hasOwnProperty|isPrototypeOf|propertyIsEnumerable|to(Locale)?String|valueOf)$/, "
    "datum.{0}) ? datum.{0} + '\u200b' : datum.{0}"
)


def hierarchy() -> Spec:
    """Items by win-rate: row, win_rate, ci_low, ci_high, text, is_leader."""
    base = _base().encode(y=alt.Y("row:N", sort=None, axis=None))
    fill = _pick(f"datum.is_muted ? '{theme.RULE}' : datum.is_leader ? '#5aa5d2' : '{theme.PALE_BLUE}'")
    weight = alt.expr("datum.is_leader ? 'bold' : 'normal'")
    return _spec(
        _track(base),
        base.mark_bar(size=10, yOffset=8).encode(x=_along_track("win_rate:Q"), color=fill),
        base.mark_rule(yOffset=8, strokeWidth=2).encode(x="ci_low:Q", x2="ci_high:Q", color=_muted(theme.INK)),
        base.mark_text(align="left", dy=-6, fontSize=13, fontWeight=weight).encode(x=alt.value(0), text="row:N"),
        base.mark_text(align="right", dy=-6, fontSize=13, fontWeight=weight).encode(
            x=alt.value("width"), text="text:N"
        ),
        height=alt.Step(36),
    )


def grid(low: float = 0, high: float = 1) -> Spec:
    """A table of shaded numbers: row, row_order, column, column_order, value, text, is_leader."""
    columns = alt.Axis(
        orient="top", labelAngle=alt.expr("column_angle"), labelAlign="left", labelBaseline="middle", labelPadding=8
    )
    base = _base().encode(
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
        column_angle=-40,
    )


def shifts() -> Spec:
    """Two win-rates a row, from a hollow point to a full one: row, before, after, text."""
    rows = _base().encode(y=alt.Y("row:N", sort=None, axis=None))
    marks = rows.encode(color=_muted(theme.BLUE))
    words = rows.encode(color=_muted(theme.INK, theme.SOFT))
    room = alt.expr("width - 60")
    return _spec(
        _track(rows),
        marks.mark_rule(yOffset=8, strokeWidth=2).encode(x=_along_track("before:Q"), x2="after:Q"),
        marks.mark_point(yOffset=8, size=70, fill="white", opacity=1).encode(x="before:Q"),
        marks.mark_circle(yOffset=8, size=80, opacity=1).encode(x="after:Q"),
        words.mark_text(align="left", dy=-7, fontSize=13, limit=room).encode(x=alt.value(0), text="row:N"),
        words.mark_text(align="right", dy=-7, fontSize=13).encode(x=alt.value("width"), text="text:N"),
        height=alt.Step(38),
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
    base = _base().encode(
        x=alt.X("step:O", sort=order, scale=alt.Scale(type="point", padding=0.5), title=None, axis=axis),
        detail="item:N",
    )
    named = base.transform_filter("isValid(datum.series)").encode(color=_series_colour(None))
    return _spec(
        base.mark_line(color="#d0d5db", strokeWidth=1, point=alt.OverlayMarkDef(color="#d0d5db", size=14)).encode(y=y),
        named.mark_area(opacity=0.14).encode(y="low:Q", y2="high:Q"),
        named.mark_line(strokeWidth=2.2).encode(y="value:Q"),
        named.mark_circle(size=42, opacity=1).encode(y="value:Q"),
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
        title="Same answer in every wording (PCS)",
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
        _base()
        .mark_point(filled=True, size=90, opacity=1, strokeWidth=1)
        .encode(
            x="pcs:Q",
            y="trr:Q",
            color=_series_colour(legend, [first, *theme.SERIES[1:]]),
            shape=alt.Shape("series:N", sort=order, scale=alt.Scale(range=theme.SHAPES), legend=legend),
            fillOpacity=_pick("datum.is_muted ? 0 : 0.95"),
            stroke=_muted("white", theme.SOFT),
        ),
        height=320,
        has_background=0,
    )


def framing() -> Spec:
    """The framing effect as a bar, beside the paper's gap as a tick, both in points: row, effect, gap."""
    base = _base().encode(y=alt.Y("row:N", sort=None, title=None, axis=alt.Axis(labelExpr=_NAME)))
    x = alt.X("effect:Q", title="Points of agreement lost", axis=alt.Axis(tickCount=5))
    return _spec(
        base.mark_bar(size=11).encode(x=x, color=_muted(theme.BLUE)),
        base.mark_tick(size=13, thickness=2, opacity=1).encode(x="gap:Q", color=_muted(theme.INK)),
        height=alt.Step(24),
    )


def position() -> Spec:
    """How often the first option was chosen: row, first_option_rate, ci_low, ci_high, is_flagged."""
    base = _base().encode(
        y=alt.Y("row:N", sort=None, title=None, axis=alt.Axis(labelExpr=_NAME)),
        color=_pick(f"datum.is_flagged ? '{theme.ORANGE}' : '{theme.BLUE}'"),
    )
    x = alt.X("ci_low:Q", scale=_SHARE, axis=_SHARE_AXIS, title="Chose the option shown first")
    half = alt.Chart(_ROWS).transform_aggregate(rows="count()").mark_rule(color=theme.SOFT).encode(x=alt.datum(0.5))
    shape = _pick("datum.is_flagged ? 'diamond' : 'circle'")
    return _spec(
        half,
        base.mark_rule(strokeWidth=2).encode(x=x, x2="ci_high:Q"),
        base.mark_point(filled=True, size=70, opacity=1).encode(x="first_option_rate:Q", shape=shape),
        height=alt.Step(24),
    )


def timeline() -> Spec:
    """Each run's drift verdict by date: row, date, verdict."""
    verdicts = ["baseline", "stable", "drifted", "inconclusive", "not comparable"]
    legend = alt.Legend(columns=alt.expr("legend_columns"))
    dates = alt.Axis(labelAngle=0, labelOverlap=True, labelSeparation=10, labelColor=theme.SOFT)
    base = _base().encode(
        x=alt.X("date:O", title=None, axis=dates),
        y=alt.Y("row:N", sort=None, title=None, axis=alt.Axis(labelExpr=_NAME, grid=True)),
    )
    colours = [theme.INK, theme.BLUE, theme.ORANGE, theme.GREY, theme.SOFT]
    shapes = ["square", "circle", "triangle-up", "diamond", "cross"]
    return _spec(
        base.mark_point(filled=True, size=100, opacity=1).encode(
            color=alt.Color("verdict:N", scale=alt.Scale(domain=verdicts, range=colours), legend=legend),
            shape=alt.Shape("verdict:N", scale=alt.Scale(domain=verdicts, range=shapes), legend=legend),
        ),
        height=alt.Step(26),
    )


def _base() -> alt.Chart:
    return alt.Chart(_ROWS).encode(tooltip="tip:N")


def _track(rows: alt.Chart) -> Any:
    return rows.mark_bar(size=10, yOffset=8, color=theme.TRACK).encode(x=alt.datum(0), x2=alt.datum(1))


def _along_track(field: str) -> alt.X:
    axis = alt.Axis(format="%", values=[0, 0.5, 1], labelFlush=True, grid=False)
    return alt.X(field, scale=_SHARE, title=None, axis=axis)


def _pick(expression: str) -> Any:
    return alt.value(alt.expr(expression))


def _muted(colour: str, grey: str = theme.GREY) -> Any:
    return _pick(f"datum.is_muted ? '{grey}' : '{colour}'")


def _series_colour(legend: alt.Legend | None, colours: Sequence[Any] = theme.SERIES) -> alt.Color:
    order = alt.EncodingSortField("series_order", op="min")
    return alt.Color("series:N", sort=order, scale=alt.Scale(range=colours), legend=legend)


def _spec(*layers: alt.Chart, height: int | alt.Step, **parameters: int) -> Spec:
    """Stack the layers, with the parameters that let the page fit a chart to a narrow screen."""
    values = {"label_length": 34, "legend_columns": 4, **parameters}
    chart = alt.layer(*layers, height=height).add_params(*(alt.param(name, value) for name, value in values.items()))
    chart = chart.transform_calculate(**{name: _GUARDED.format(name) for name in ("row", "series", "step")})
    return chart.to_dict(validate=False) | {"config": theme.CONFIG}
