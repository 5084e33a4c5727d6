"""A grid of cells as a dataset."""

from dataclasses import replace

import numpy as np
import pandas as pd

from subspace_core import limits
from subspace_core.arrays import Array, check_shape
from subspace_core.data.dataset import Dataset
from subspace_core.data.options import Options
from subspace_core.data.readers.collections import words_dataset
from subspace_core.data.readers.delimited import Cells
from subspace_core.data.readers.layout import Layout, find_layout
from subspace_core.data.readers.numbers import Readings, read_numbers
from subspace_core.data.readers.roles import find_column, guess_label, is_identifier, is_prose, names_genes
from subspace_core.errors import InputError
from subspace_core.wording import counted, listed, quoted, unique_names

_FEWEST_GENES = 1000


def _decimal_mark(name: str, cells: pd.Series, column: Readings, evidence: set[str | None], separator: str) -> str:
    """Decide whether 1,234 is about one or about a thousand: by its column, the other columns, then the separator."""
    if column.mark or not len(column.differing):
        return column.mark or "."
    if len(marks := evidence - {None}) == 1:
        return str(marks.pop())
    example = cells.iloc[column.differing[0]]
    if separator == "," or ("." in example and separator != ";"):
        return "."
    raise InputError(
        f"{quoted(example)} in line {cells.index[column.differing[0]]}, column {quoted(name)}, could have a "
        "decimal mark or a thousands separator; save the file with commas between cells and no thousands separators."
    )


def _check_numbers(name: str, cells: pd.Series, values: Array, unread: Array) -> None:
    for bad, what in ((unread, "not a number like the rest"), (np.isinf(values), "infinite")):
        if bad.any():
            raise InputError(
                f"{quoted(cells.iloc[bad.argmax()])} in line {cells.index[bad.argmax()]}, column {quoted(name)}, "
                f"is {what}; replace it with a number, or leave the cell empty."
            )


def _labels(cells: pd.Series, values: Array | None) -> Array:
    if values is not None:
        exact = (np.abs(values) < 2**53).all() and (values == np.round(values)).all()
        return values.astype(np.int64) if exact else values
    # "Setosa" and "setosa " are one class, under the spelling that comes first. "a" and "A" may well be two.
    spelling = cells.where(cells.str.len() == 1, cells.str.normalize("NFKC").str.casefold().str.rstrip("."))
    return cells.groupby(spelling).transform("first").to_numpy(object, na_value=None)


def _texts(cells: pd.Series) -> pd.Series:
    return cells.astype(str).fillna("").str.strip()


def _is_category(cells: pd.Series, role: str | None, options: Options) -> bool:
    return (
        role == "feature"
        if role
        else options.categories == "indicators" and 1 < cells.nunique() <= min(20, len(cells) / 2)
    )


def _turned(features: dict[str, Array], names: pd.Series | None, notes: list[str]) -> Dataset:
    notes = [
        *notes,
        f"Took the {counted(len(features), 'column')} of numbers for the points, and the rows for their features.",
    ]
    titles = None if names is None else unique_names(names.fillna(""))
    meta = pd.DataFrame({"column": list(features)})
    return Dataset(np.array(list(features.values())), feature_names=titles, meta=meta, notes=notes, same_units=True)


def table_dataset(cells: Cells, options: Options) -> Dataset:
    layout = find_layout(cells.grid, options.header)
    return columns_dataset(replace(layout, notes=[*cells.notes, *layout.notes]), cells.separator, options)


def frame_dataset(frame: pd.DataFrame, options: Options) -> Dataset:
    """A table from a format that has a header and types."""
    columns = (frame.iloc[:, place] for place in range(frame.shape[1]))
    body = pd.DataFrame(dict(enumerate(each if each.dtype.kind in "iuf" else _texts(each) for each in columns)))
    body.index = pd.RangeIndex(1, len(body) + 1)
    return columns_dataset(Layout(list(map(str, frame.columns)), body, []), ",", options)


def columns_dataset(layout: Layout, separator: str, options: Options) -> Dataset:
    check_shape(*layout.body.shape)
    label, headings = options.label, layout.header or [""] * layout.body.shape[1]
    names = unique_names([heading or f"column {place + 1}" for place, heading in enumerate(headings)])
    body = layout.body.set_axis(names, axis=1)
    readings = {name: read_numbers(body[name]) for name in names}
    present = {name: (~column.missing).sum() for name, column in readings.items()}
    numeric = [n for n, c in readings.items() if min(c.unread(".").sum(), c.unread(",").sum()) < present[n] / 2]
    evidence = {readings[name].mark for name in numeric}
    marks = {name: _decimal_mark(name, body[name], readings[name], evidence, separator) for name in numeric}
    values = {name: readings[name].by_mark[mark] for name, mark in marks.items()}
    unread = {name: readings[name].unread(mark) for name, mark in marks.items()}

    identifiers = [
        name
        for place, (name, heading) in enumerate(zip(names, headings, strict=True))
        if name in values
        and (
            is_identifier(heading, body[name], values[name], first=place == 0 and len(numeric) > 1)
            or (place == 0 and layout.header and not heading and body[name].is_unique)
        )
    ]
    roles = {find_column(names, name): role for name, role in (options.roles or {}).items()}
    label = next((name for name, role in roles.items() if role == "label"), label)
    features = {n: values[n] for n in numeric if roles.get(n, "name" if n in identifiers else "feature") == "feature"}
    texts = {name: _texts(body[name]).mask(readings[name].missing) for name in names if name not in features}
    tall = len(body) >= max(_FEWEST_GENES, 5 * len(features)) and len(features) > 3 and not label
    genes = [name for name in texts if name not in values and tall and names_genes(name, texts[name])]
    if features and (options.points == "columns" or (genes and options.points is None)):
        for name in features:
            _check_numbers(name, body[name], values[name], unread[name])
        return _turned(
            features, max((texts[name] for name in genes or texts), key=pd.Series.nunique, default=None), layout.notes
        )
    if label is None:
        free = [name for name in names if name not in roles]
        candidates = {n: texts[n] for n in free if n in texts}, {n: features[n] for n in free if n in features}
        label = guess_label(*candidates, free, layout.header is not None)
    elif label:
        label = find_column(names, label)
    y = None
    if label:
        text = _texts(body[label])
        # In a column of words, "None" and "-" are more likely classes than gaps.
        text = text.mask(readings[label].missing & ~text.str.lower().isin(["none", "nil", "-"]))
        y = _labels(text, values[label] if label in values and not unread[label].any() else None)
        features.pop(label, None)
    prose = [
        n for n in texts if roles.get(n) == "text" or (n not in roles and len(features) < 2 and is_prose(texts[n]))
    ]
    if prose:
        notes = [*layout.notes, *[f"{quoted(label)} holds the labels."] * bool(label)]
        joined = [" ".join(row) for row in zip(*(texts[name].fillna("") for name in prose), strict=True)]
        return words_dataset(joined, notes, y=y, meta=body.reset_index(drop=True), label_name=label or "label")
    categories = [name for name in texts if name != label and _is_category(texts[name], roles.get(name), options)]
    if not features and not categories:
        raise InputError("The file has no numeric column to use as a feature; add at least one column of measurements.")
    for name in features:
        _check_numbers(name, body[name], values[name], unread[name])

    others = sorted((name for name in names if name not in features), key=lambda name: roles.get(name) != "name")
    limits.check_cells(
        len(body), len(features) + sum(texts[name].nunique() for name in categories), "use fewer categories"
    )
    indicators = {
        f"{name} = {value}": (texts[name] == value).to_numpy(float)
        for name in categories
        for value in texts[name].dropna().unique()
    }
    X, titles = np.array([*features.values(), *indicators.values()]).T, [*features, *indicators]
    notes = [*layout.notes]
    notes += ["Numbers have decimal commas."] * any(marks[name] == "," for name in features)
    notes += [f"{quoted(label)} holds the labels."] * bool(label)
    if aside := [name for name in others if name != label and name not in categories]:
        notes.append(f"Kept beside the points, not as features: {listed(map(quoted, aside))}.")
    notes += [f"Made a 0/1 column for each category of {listed(map(quoted, categories))}."] * bool(categories)
    if gaps := int(np.isnan(X).sum()):
        notes.append(f"Missing: {counted(gaps, 'cell')}.")
    meta = body[others].reset_index(drop=True)
    return Dataset(X, y, feature_names=titles, meta=meta, label_name=label or "label", notes=notes)
