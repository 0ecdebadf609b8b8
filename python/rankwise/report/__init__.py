"""One self-contained HTML page about a ranking: `write_report` and `build_report`."""

from typing import TYPE_CHECKING

from rankwise._lazy import lazy_names

if TYPE_CHECKING:
    from rankwise.report.findings import Report, build_report, write_report

__all__ = ["Report", "build_report", "write_report"]

__getattr__, __dir__ = lazy_names(globals(), dict.fromkeys(__all__, "rankwise.report.findings"))
