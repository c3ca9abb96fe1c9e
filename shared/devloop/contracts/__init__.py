"""Events, commands and documents: pydantic models and nothing else."""
