import os

from hypothesis import settings

# No test may see a real key, a real model address or the developer's own DevLoop settings.
for name in list(os.environ):
    if name.startswith(("ANTHROPIC_", "OPENAI_", "DEVLOOP_")) or name.lower().endswith("_proxy"):
        del os.environ[name]

settings.register_profile("seeded", derandomize=True, database=None, deadline=None, max_examples=100)
settings.load_profile("seeded")
