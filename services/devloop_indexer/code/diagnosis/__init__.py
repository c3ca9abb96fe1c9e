"""From a test run's output to the code, the changes and the requirements behind each failure."""
