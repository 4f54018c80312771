"""Small value types that stand below everything else: cards, decks and money."""
