"""Column names: making them distinct, and what they say about a column."""

import re
from collections.abc import Sequence

from ..problems import Note
from ..text import Names, Text
from .cells import plain_words

_SUBJECT = (
    "subject|subj|sujeto|participant|participante|patient|paciente|respondent|encuestado|case|caso|sample|muestra"
)
_NUMBER = "no|n|nr|nro|num|number|numero"
_IDENTIFIER = re.compile(
    r"\b(?:id|identifier|identificador|identificacion|ident|clave|cve|folio|dni|uuid|zip|zipcode|postcode|fips|ubigeo)\b"
    # Lines of code are counted, and COD is the chemical oxygen demand.
    r"|(?<!of )(?<!de )\b(?:code|codigo)\b|^cod (?!mg|ppm|in\b|out|inf|eff|rem|total|load)"
    rf"|^(?:{_SUBJECT}|user|customer|student|person|record|row|object)id$|^id\d$|^id(?:{_NUMBER})$"
    rf"|^(?:{_SUBJECT})(?: (?:{_NUMBER}))?$|^(?:serial|record|row) (?:{_NUMBER})$"
)
_HEADING = re.compile(r"(?:name|nombre|label|etiqueta|gene?|feature|otu|species|especie|country|pais|site|sitio)s?")
_DATE = re.compile(r"\b(?:date|fecha|timestamp|datetime)\b")
_YEAR = re.compile(r"year|ano|anio")
_RANK = re.compile(r"\b(?:rank|ranking|rango|puesto|lugar|posicion|position|place|count|conteo|score|puntaje)\b")
_ROW_NUMBER = re.compile(rf"|{_NUMBER}|obs|row|fila|index|indice|unnamed 0|individuo|individual|item|orden")


def distinct_names(given: Sequence[str]) -> tuple[tuple[str, ...], tuple[Note, ...]]:
    """Empty names become V1, V2, ... by position; a repeated one gets " (2)", " (3)", ..."""
    taken = set(given)
    if len(taken) == len(given) and "" not in taken:
        return tuple(given), ()
    names, repeated = [], []
    uses: dict[str, int] = {}
    seen = set()
    for place, name in enumerate(given, 1):
        stem = chosen = name or f"V{place}"
        if name in seen or (not name and stem in taken):
            while chosen in taken:
                uses[stem] = uses.get(stem, 1) + 1
                chosen = f"{stem} ({uses[stem]})"
            repeated.append(chosen)
        seen.add(name or None)
        taken.add(chosen)
        names.append(chosen)
    notes = (Note(Text("Repeated column names were numbered: {names}.", names=Names(repeated))),) if repeated else ()
    return tuple(names), notes


def names_identifier(name: str) -> bool:
    return _IDENTIFIER.search(plain_words(name)) is not None


def heads_labels(name: str) -> bool:
    """Whether this is what a column of labels is called, and not one of the labels."""
    words = plain_words(name)
    return bool(_HEADING.fullmatch(words) or (_IDENTIFIER.search(words) and not re.search(r"\d", words)))


def names_date(name: str) -> bool:
    return _DATE.search(plain_words(name)) is not None


def names_year(name: str) -> bool:
    return _YEAR.fullmatch(plain_words(name)) is not None


def names_rank(name: str) -> bool:
    return _RANK.search(plain_words(name)) is not None


def names_row_number(name: str) -> bool:
    return _ROW_NUMBER.fullmatch(plain_words(name)) is not None
