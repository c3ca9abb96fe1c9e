"""The chapters. Each derives from the outline, and asks where the brief is silent."""
