"""The passive views of the table. Each draws screens and raises intents, and knows no game."""
