"""One self-contained HTML page about a ranking: `write_report` and `build_report`."""

from typing import TYPE_CHECKING

from rankwise._lazy import lazy_names

if TYPE_CHECKING:
    from rankwise.report.build import build_report, write_report
    from rankwise.report.page import Report

__all__ = ["Report", "build_report", "write_report"]

__getattr__, __dir__ = lazy_names(
    globals(),
    {
        "Report": "rankwise.report.page",
        "build_report": "rankwise.report.build",
        "write_report": "rankwise.report.build",
    },
)
