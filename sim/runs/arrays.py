"""Arrow arrays from numpy's, and parquet that every reader knows.

Arrays are built from buffers, because pyarrow.array imports pandas, which takes longer than a small run.
"""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq


def arrow_type(kind: str) -> pa.DataType:
    return pa.dictionary(pa.int32(), pa.string()) if kind == "string" else pa.type_for_alias(kind)


def numbers(values: np.ndarray, kind: str) -> pa.Array:
    data = np.packbits(values, bitorder="little") if kind == "bool" else np.ascontiguousarray(values, kind)
    return pa.Array.from_buffers(arrow_type(kind), len(values), [None, pa.py_buffer(data)])


def text(names: list[str], indexes: np.ndarray) -> pa.Array:
    distinct = {name: position for position, name in enumerate(dict.fromkeys(names))}
    if len(distinct) < len(names):
        indexes = np.array([distinct[name] for name in names], np.int32).take(indexes)
    encoded = [name.encode() for name in distinct]
    offsets = np.cumsum([0, *map(len, encoded)], dtype=np.int32)
    words = pa.StringArray.from_buffers(len(encoded), pa.py_buffer(offsets), pa.py_buffer(b"".join(encoded)))
    return pa.DictionaryArray.from_arrays(numbers(indexes, "int32"), words, safe=False)


def portable_writer(
    sink: pa.NativeFile, schema: pa.Schema, dictionaries: list[str], page_rows: int = 1_000_000
) -> pq.ParquetWriter:
    """`dictionaries` names the columns that repeat their values."""
    return pq.ParquetWriter(
        sink,
        schema,
        compression="zstd",
        # Every reader knows the plain and dictionary encodings. Of the others, fastparquet misreads
        # DELTA_BINARY_PACKED and lacks BYTE_STREAM_SPLIT.
        use_dictionary=dictionaries,
        dictionary_pagesize_limit=2**30,
        # Recent pyarrow writes version 2 pages unless told, and fastparquet fails on their nulls.
        data_page_version="1.0",
        # Without a count of its nulls, fastparquet turns a column of integers or flags into floats.
        write_statistics=[f.name for f in schema if pa.types.is_integer(f.type) or f.type == pa.bool_()],
        # Without Arrow's own schema, text comes back as text and not as categories.
        store_schema=False,
        write_page_checksum=True,
        write_batch_size=16_384,
        # Each page sets up a compressor of its own.
        max_rows_per_page=page_rows,
    )


def as_numpy(array: pa.Array) -> np.ndarray:
    """For numbers. Where the array has a null, this has any number."""
    dtype = np.dtype(str(array.type))
    return np.frombuffer(array.buffers()[1], dtype, len(array), array.offset * dtype.itemsize)


def is_among(categories: pa.DictionaryArray, texts: Sequence[str]) -> np.ndarray:
    is_wanted = np.array([category in texts for category in categories.dictionary.to_pylist()], bool)
    return is_wanted[as_numpy(categories.indices)]
