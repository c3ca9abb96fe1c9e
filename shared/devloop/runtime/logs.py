"""Logs on standard error, as text or as a line of JSON each."""

import json
import logging
from datetime import UTC, datetime
from typing import Literal


class _Json(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        from devloop.runtime import traces

        line = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname,
            "logger": record.name,
            "message": record.getMessage(),
        }
        if parent := traces.current():
            _, line["trace_id"], line["span_id"], _ = parent.split("-")
        if record.exc_info:
            line["exception"] = self.formatException(record.exc_info)
        return json.dumps(line, ensure_ascii=False)


def configure_logging(level: str, form: Literal["text", "json"] = "text") -> None:
    """`level` applies to our own loggers. At DEBUG, libraries would log whole prompts, and forges' addresses."""
    handler = logging.StreamHandler()
    if form == "json":
        handler.setFormatter(_Json())
    logging.basicConfig(level="WARNING", format="%(asctime)s %(levelname)s %(name)s: %(message)s", handlers=[handler])
    for name in ("", "_architect", "_cli", "_gateway", "_indexer", "_pm", "_validator"):
        logging.getLogger(f"devloop{name}").setLevel(level)
