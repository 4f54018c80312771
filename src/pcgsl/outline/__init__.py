"""What a program declares: its parameters, cards, entities and strategies.

All of this is known without inferring a type, so a cached game needs no more of the compiler.
"""
