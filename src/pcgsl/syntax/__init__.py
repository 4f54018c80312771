"""From text to a tree: sources, tokens, the parser, imports and diagnostics."""
