"""The table for every game: its model, its presenter, and what passes between that and a view."""
