"""Results as tables, plots and self-contained HTML pages."""
