"""The look of each role, as XlsxWriter's format properties."""

from typing import Any

from sheetgen.live.workbook.spec import Look, Role

Properties = dict[str, Any]

INK = "#1F2937"
GREY = "#5B6472"
RULE = "#D5DAE1"
NAVY = "#1F3A5F"
# Okabe and Ito's palette, which colour-blind readers can tell apart.
SERIES = ["#0072B2", "#E69F00", "#009E73", "#CC79A7", "#56B4E9", "#D55E00", "#5B6472", "#F0E442"]

_RULED: Properties = {"bottom": 1, "bottom_color": RULE}

ROLES: dict[Role, Properties] = {
    Role.TITLE: {"bold": True, "font_size": 16, "font_color": NAVY},
    Role.TEXT: {},
    Role.SMALL_PRINT: {"font_size": 10, "font_color": GREY},
    Role.CAPTION: {"bold": True, "font_size": 12, "font_color": NAVY},
    Role.HEADING: {"bold": True, "font_color": "#FFFFFF", "bg_color": NAVY},
    Role.NAME: _RULED,
    Role.INPUT: {
        "bg_color": "#FFF9E5",
        "font_color": "#0B4FC4",
        "border": 1,
        "border_color": RULE,
        "locked": False,
    },
    Role.ANSWER: {"bg_color": "#F3ECFA", "border": 3, "border_color": "#6B3FA0"},
    Role.WORKING: _RULED,
    Role.TOTAL: {**_RULED, "bg_color": "#F1F3F6", "italic": True},
    Role.RESULT: {**_RULED, "bg_color": "#E3EDF9", "bold": True},
    Role.NOTE: {**_RULED, "font_color": GREY, "indent": 1},
    Role.LINK: {**_RULED, "font_color": "#0B4FC4", "underline": 1},
}
BASE: Properties = {"font_color": INK, "valign": "vcenter"}

LOOKS: dict[Look, Properties] = {
    Look.AGREES: {"bg_color": "#D5EDDA", "bold": True, "border": 1, "border_color": "#2E7D46"},
    Look.DIFFERS: {"bg_color": "#FBE0CF"},
    Look.FAULT: {"bg_color": "#FDE2E1", "font_color": "#B3261E", "bold": True},
    Look.PASSES: {"font_color": "#1E6B38"},
    Look.MUTED: {"font_color": "#8A93A0"},
    Look.DIAGONAL: {"bg_color": "#DFD0F0"},
    Look.RIGHT: {"bg_color": "#E4F3E7", "font_color": "#1E6B38"},
    Look.WRONG: {"bg_color": "#FDE2E1", "font_color": "#B3261E"},
}
SIGNS = {Look.RIGHT: "✓", Look.WRONG: "✗"}
SCALE: Properties = {
    "type": "2_color_scale",
    "min_type": "num",
    "min_value": 0,
    "min_color": "#FFFFFF",
    "max_type": "num",
    "max_value": 1,
    "max_color": "#8DB8E2",
}

TABS = {Role.RESULT: NAVY, Role.INPUT: "#E6B800", Role.WORKING: "#9AA3AF"}
