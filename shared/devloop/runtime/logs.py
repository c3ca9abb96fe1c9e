import logging


def configure_logging(level: str) -> None:
    """`level` applies to our own loggers. At DEBUG, libraries would log whole prompts, and forges' addresses."""
    logging.basicConfig(level="WARNING", format="%(asctime)s %(levelname)s %(name)s: %(message)s")
    for name in ("", "_architect", "_cli", "_gateway", "_indexer", "_pm", "_validator"):
        logging.getLogger(f"devloop{name}").setLevel(level)
