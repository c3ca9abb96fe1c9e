import logging


def configure_logging(level: str) -> None:
    """`level` applies to our own loggers. At DEBUG, libraries would log whole prompts."""
    logging.basicConfig(level="WARNING", format="%(asctime)s %(levelname)s %(name)s: %(message)s")
    for name in ("devloop", "devloop_cli", "devloop_gateway", "devloop_indexer", "devloop_pm", "devloop_validator"):
        logging.getLogger(name).setLevel(level)
