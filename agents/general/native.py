"""The compiled form of `views.words_of`."""

from typing import Any

from numba import types
from numba.extending import intrinsic
from numba.np.arrayobj import populate_array


@intrinsic
def words_of(_typing: Any, state: Any) -> Any:
    array_type = types.Array(types.int64, 1, "C")

    def emit(context: Any, builder: Any, _types: Any, values: Any) -> Any:
        word = context.get_data_type(types.int64)
        array = context.make_array(array_type)(context, builder)
        data = builder.bitcast(values[0], word.as_pointer())
        shape = [word(state.size // 8)]
        populate_array(array, data=data, shape=shape, strides=[word(8)], itemsize=word(8), meminfo=None)
        return array._getvalue()

    return array_type(state), emit
