"""Random programs, checked against a plain Python evaluator."""
