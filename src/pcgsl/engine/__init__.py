"""Runs compiled games for Python: games, states, decisions and views."""
