"""The charts' colours and type. The series are Okabe and Ito's, which colour-blind readers can tell apart."""

from typing import Any

INK = "#1d2733"
SOFT = "#566271"
RULE = "#e3e6ea"
GREY = "#a3abb5"
FAINT = "#d0d5db"
PALE = "#eceef1"
BLUE = "#0072b2"
SERIES = [BLUE, "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", INK, "#8a7f1c"]
SHAPES = ["circle", "square", "triangle-up", "diamond", "triangle-down", "cross", "triangle-right"]
DIVERGING = ["#e9b27a", "#f5dcbf", "#f9f9f7", "#c3deef", "#62a8d6"]  # light enough for dark text throughout

CONFIG: dict[str, Any] = {
    "font": "Helvetica Neue, Helvetica, Arial, Liberation Sans, sans-serif",
    "mark": {"aria": False},  # only a point that has a tip is described
    "view": {"stroke": None},
    "title": {
        "anchor": "start",
        "color": INK,
        "fontSize": 15,
        "subtitleColor": SOFT,
        "subtitleFontSize": 12,
        "offset": 14,
    },
    "text": {"color": INK, "fontSize": 12},
    "axis": {
        "aria": False,
        "domain": False,
        "ticks": False,
        "gridColor": RULE,
        "labelColor": SOFT,
        "labelFontSize": 12,
        "labelPadding": 6,
        "labelLimit": 0,
        "titleColor": SOFT,
        "titleFontSize": 12,
        "titleFontWeight": "normal",
        "titlePadding": 10,
    },
    "axisBand": {"labelColor": INK},
    "legend": {
        "aria": False,
        "labelColor": INK,
        "labelFontSize": 12,
        "labelLimit": 0,
        "orient": "bottom",
        "title": None,
        "rowPadding": 4,
    },
}
