"""Splits a source into tokens. What it cannot read becomes an `invalid` token with a reason."""

import re
import unicodedata
from typing import NamedTuple

from pcgsl.syntax.diagnostics import Diagnostic
from pcgsl.syntax.source import Origin, Source, Span

# Every other word of the language is special only where no name could stand.
KEYWORDS = frozenset(
    {"var", "if", "else", "while", "do", "for", "foreach", "in", "break", "continue", "return"}
    | {"switch", "case", "default", "true", "false", "null", "me", "operator"}
)

_NAME = r"[^\W\d][\w\u0300-\u036f]*"
_TOKEN = re.compile(
    rf"""
      (?P<space>   (?: [\s\ufeff\u200b] | //[^\n]* | /\*.*?\*/ )+ )
    | (?P<name>    {_NAME} )
    | (?P<number>  [0-9]+ (?:_[0-9]+)* (?:\.[0-9]+)? (?:[eE][-+]?[0-9]+)? )
    | (?P<string>  " (?: [^"\\\n] | \\[^\n] )* " )
    | (?P<money>   \$[0-9]+ (?:_[0-9]+)* (?:\.[0-9]+)? )
    | (?P<entity>  \${_NAME} )
    | (?P<global>  \#{_NAME} )
    | (?P<intrinsic> @{_NAME} )
    | (?P<invalid> /\*.* | "[^\n]* | [“”„][^\n“”"]*[“”"]? | ['‘][^\n'’]*['’] )
    | (?P<symbol>  \.\.\.? | <- | -> | << | >> | \+\+ | -- | && | \|\| | [-+*/%<>=!]=
                 | [-+*/%<>=!&|?:;,.(){{}}\[\]] )
    | (?P<stray>   . )
    """,
    re.VERBOSE | re.DOTALL,
)

_LOOKALIKES = {"–": "-", "—": "-", "−": "-", "←": "<-", "→": "->", "…": "...", "×": "*"}
_LOOKALIKES |= {"≤": "<=", "≥": ">=", "≠": "!=", "«": "<<", "»": ">>"}


class Token(NamedTuple):
    kind: str  # A keyword's or a symbol's kind is its own text.
    text: str
    span: Span
    starts_line: bool


def tokenize(source: Source) -> list[Token]:
    tokens = []
    starts_line = True
    for match in _TOKEN.finditer(source.text):
        kind, text = match.lastgroup or "", match[0]
        if kind == "space":
            starts_line = starts_line or "\n" in text
            continue
        if kind == "symbol" or text in KEYWORDS:
            kind = text
        elif kind == "stray" or (kind == "intrinsic" and source.origin is not Origin.RUNTIME):
            kind = "invalid"
        elif kind != "string" and not text.isascii():
            text = unicodedata.normalize("NFC", text)
        tokens.append(Token(kind, text, Span(source, *match.span()), starts_line))
        starts_line = False
    end = tokens[-1].span.end if tokens else 0
    tokens.append(Token("end", "", Span(source, end, end), True))
    return tokens


def why_invalid(token: Token) -> Diagnostic:
    span, first = token.span, token.text[0]
    if token.text.startswith("/*"):
        return Diagnostic(span, "this comment is never closed", "end it with `*/`")
    if first == '"':
        return Diagnostic(span, "this string is never closed", 'end it with `"` on the same line')
    if first in "“”„‘’'":
        quotes = "single" if first == "'" else "curly"
        return Diagnostic(
            span, f"a string cannot be written in {quotes} quotes", 'use straight ones: `"text"`'
        )
    if first in "$#":
        example = "$player" if first == "$" else "#pot"
        hint = f"write it as in `{example}`" + ("; comments start with `//`" * (first == "#"))
        return Diagnostic(span, f"`{first}` needs a name right after it", hint)
    name = unicodedata.name(first, f"U+{ord(first):04X}").lower()
    plain = _LOOKALIKES.get(first)
    return Diagnostic(
        span,
        f"`{first}` ({name}) means nothing in PCGSL",
        f"type `{plain}` instead" if plain else "remove it, or put it inside a string",
    )
