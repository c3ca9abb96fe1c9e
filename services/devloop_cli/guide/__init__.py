"""`devloop next`, `answer` and `send`. An agent runs them all the time, so their usual forms import little."""
