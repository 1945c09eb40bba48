"""The array types of the vision code. Docstrings give the shapes."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]
Indices = NDArray[np.integer[Any]]
Flags = NDArray[np.bool_]
Picture = NDArray[Any]
"""8-bit pixels: (rows, columns, 3) in BGR order, or (rows, columns) of grey."""
