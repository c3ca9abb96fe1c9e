"""The page shell, diagrams and assets common to all generated sites."""
