"""Which columns identify the rows, and which one labels them. Neither may become a feature."""

import re

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from subspace_core.arrays import Array
from subspace_core.errors import InputError
from subspace_core.wording import listed, quoted

_LABEL_NAMES = (
    *("label", "labels", "class", "classes", "species", "target", "diagnosis", "outcome", "category", "variety"),
    *("group", "cluster", "digit", "type", "subject", "person", "quality", "y"),
)
_IDENTIFIER = re.compile(
    r"(.* )?(id|idx|index|zip|postcode|date|datum|fecha|dob|timestamp)|(id|date) .*"
    r"|(row|rownames|no|nr|#|unnamed( \d+)?)"
)
_NUMBERING = re.compile(r"(.* )?(no|nr|num|number|sample|case|obs|record|row|code|name)")
_GENE = re.compile(r"\b(genes?|geneid|probe|probeset|transcript|ensembl|entrez|hgnc|id ref)\b")
_MOST_CLASSES = 50


def _words(name: str) -> str:
    """Write "SampleID", "sample_id" and "Sample ID" alike."""
    return " ".join(re.findall(r"[^\W_]+|#", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower()))


def _is_whole(values: Array) -> bool:
    known = values[~np.isnan(values)]
    return bool((known == np.round(known)).all())


def _is_serial_date(words: str, values: Array) -> bool:
    """Spreadsheets count days from 1900. Whole numbers for 1990 to 2050 are dates if they are in order, or so named."""
    known = values[~np.isnan(values)]
    if len(known) < 5 or known.min() < 32_874 or known.max() > 54_789:
        return False
    return bool((np.diff(known) >= 0).all() or re.search(r"\b(day|time|at|on|since|until|start|end|when)\b", words))


def is_identifier(name: str, cells: pd.Series, values: Array, first: bool) -> bool:
    """`name` is the column's heading, "" if it has none, and `values` its cells as numbers."""
    if not _is_whole(values[:100]) or not _is_whole(values):
        return False
    counts_up = len(values) > 3 and (np.diff(values) == 1).mean() > 0.9
    words = _words(name)
    if _is_serial_date(words, values):
        return True
    distinct = bool(np.diff(np.sort(values[:1000])).all() and np.diff(np.sort(values)).all())
    return bool(
        (_IDENTIFIER.fullmatch(words) and (distinct or "index" not in words))
        or (_NUMBERING.fullmatch(words) and (distinct or counts_up))
        or (first and counts_up and distinct and values[0] in (0, 1) and words not in ("x", "t", "x1"))
        or (cells.dtype.kind == "O" and pc.any(pc.match_substring_regex(pa.array(cells), r"^0\d{2,}$")).as_py())
    )


def names_genes(heading: str, cells: pd.Series) -> bool:
    """Whether a column of text names genes or probes, by its heading or by the form of the names."""
    coded = cells.iloc[:200].str.fullmatch(r"ENS[A-Z]*\d{6,}(\.\d+)?|\S+_at|ILMN_\d+|[NX][MR]_\d+(\.\d+)?").mean() > 0.5
    return bool(coded or _GENE.search(_words(heading))) and cells.nunique() > 0.8 * len(cells)


def is_prose(cells: pd.Series) -> bool:
    sample = cells.iloc[:200].fillna("")
    return bool(sample.str.count(r"\S+").median() >= 6 and sample.nunique() > len(sample) / 2)


def find_column(names: list[str], wanted: str) -> str:
    for spelling in (str, _words):
        for name in names:
            if spelling(name) == spelling(wanted):
                return name
    raise InputError(f"There is no column {quoted(wanted)}; choose from {listed(map(quoted, names), most=12)}.")


def guess_label(texts: dict[str, pd.Series], numbers: dict[str, Array], order: list[str], headed: bool) -> str | None:
    """`texts` are the other columns, NaN where missing; `numbers` are those that could be features."""

    def class_count(name: str) -> int:
        if name in texts:
            return int(texts[name].nunique())
        return len(pd.Series(numbers[name]).dropna().unique()) if _is_whole(numbers[name]) else 0

    if not texts | numbers:
        return None
    rows = len(next(iter((texts | numbers).values())))
    few = range(2, min(_MOST_CLASSES, rows * 2 // 3) + 1)
    by_words = {_words(name): name for name in reversed(order)}
    for word in _LABEL_NAMES:
        name = next((by_words[w] for w in by_words if word in (w, w.removesuffix(" id")) or w.endswith(" label")), None)
        if name is None or (name in numbers and (len(numbers) == 1 or (word == "y" and "x" in by_words))):
            continue
        if class_count(name) in few or (word in _LABEL_NAMES[:4] and class_count(name)):
            return name
    for name in (order[-1], *order):
        if name in texts and class_count(name) in few and texts[name].notna().mean() > 0.5:
            return name
    if not headed and len(numbers) > 2:
        # With no names to go by, a last or first column of a few whole numbers stands out from measurements.
        discrete = [name for name in numbers if class_count(name) in few]
        for name in (order[-1], order[0]):
            if name in discrete and len(discrete) < len(numbers) and 3 * class_count(name) <= rows:
                return name if name == order[-1] or len(discrete) == 1 else None
    return None
