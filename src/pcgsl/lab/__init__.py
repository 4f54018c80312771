"""Simulation: many games at once, and their statistics."""
