"""Streams Arrow tables to a CSV or Parquet file."""

from codecs import BOM_UTF8
from collections.abc import Iterable
from typing import BinaryIO

import pyarrow as pa  # type: ignore[import-untyped]
from pyarrow import csv, parquet

from ..files import escape_formula

ROW_GROUP_SIZE = 2**16


def write_csv(tables: Iterable[pa.Table], file: BinaryIO) -> None:
    for index, table in enumerate(tables):
        if index == 0:
            file.write(BOM_UTF8)  # without it, Excel decodes names in the system's code page
        columns = [
            _escape_text(column) if pa.types.is_string(column.type) else column
            for column in table.columns
        ]
        options = csv.WriteOptions(include_header=index == 0, quoting_header="none")
        csv.write_csv(pa.table(columns, table.column_names), file, options)


def _escape_text(column: pa.ChunkedArray) -> pa.Array:
    encoded = column.combine_chunks().dictionary_encode()  # few values are distinct
    escaped = map(escape_formula, encoded.dictionary.to_pylist())
    return pa.array(escaped, pa.string()).take(encoded.indices)


def write_parquet(tables: Iterable[pa.Table], file: BinaryIO) -> None:
    """Small tables share a row group, since the writer keeps each group's metadata in memory."""
    tables = iter(tables)
    pending = next(tables)
    with parquet.ParquetWriter(file, pending.schema, compression="zstd") as writer:
        for table in tables:
            if len(pending) >= ROW_GROUP_SIZE:
                writer.write_table(pending)
                pending = table
            else:
                pending = pa.concat_tables([pending, table]).combine_chunks()
        writer.write_table(pending)
