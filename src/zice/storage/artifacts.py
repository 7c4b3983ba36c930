"""The files in which stages meet: Parquet tables, and NPY arrays whose rows a table names."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from zice.errors import ZiceError
from zice.storage.atomic import atomic

LARGE_PAGE = 1 << 24


def save_table(table: pd.DataFrame, path: Path) -> None:
    with atomic(path) as scratch:
        table.to_parquet(scratch, index=False)


def save_compact(table: pa.Table, path: Path, in_order: Sequence[str] = ()) -> None:
    """Slower to write than `save_table`, and about half the size for columns of names.

    In the columns `in_order`, most cells start as the one before does.
    """
    with atomic(path) as scratch:
        pq.write_table(
            table,
            scratch,
            compression="zstd",
            compression_level=15,
            use_dictionary=False,
            column_encoding=dict.fromkeys(in_order, "DELTA_BYTE_ARRAY") or None,
            data_page_size=LARGE_PAGE,
            max_rows_per_page=LARGE_PAGE,
        )


def save_matrix(matrix: np.ndarray, rows: pd.DataFrame, path: Path) -> None:
    """Write `NAME.npy`, and beside it `NAME.parquet` with one row for each of the array's."""
    if len(matrix) != len(rows):
        raise ValueError(f"{len(matrix)} rows of data, but {len(rows)} row names")
    with atomic(path) as scratch:
        np.save(scratch, matrix, allow_pickle=False)
    save_table(rows, path.with_suffix(".parquet"))


def load_matrix(path: Path) -> tuple[np.ndarray, pd.DataFrame]:
    """Memory-map an array that `save_matrix` wrote, and read its row names."""
    matrix = np.load(path, mmap_mode="r", allow_pickle=False)
    rows = pd.read_parquet(path.with_suffix(".parquet"))
    if len(matrix) != len(rows):
        raise ZiceError(f"{path} and the table that names its rows differ in length.")
    return np.asarray(matrix), rows


def load_rows(path: Path, names: pd.Series) -> np.ndarray:
    """The rows of a saved array whose column `names.name` holds `names`, in that order."""
    matrix, rows = load_matrix(path)
    return matrix[pd.Series(rows.index, rows[names.name]).loc[names].to_numpy()]
