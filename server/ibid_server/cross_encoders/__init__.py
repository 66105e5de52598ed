"""Small models that read two texts together, run in this process from their published weights."""
