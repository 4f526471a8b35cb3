import numpy as np
from numpy.typing import NDArray

from gofast.core.sparse import Rows

from . import formats as formats
from . import match as match
from . import score as score
from . import svm as svm
from . import svmlight as svmlight
from . import text as text

_Arrays = tuple[NDArray[np.int64], NDArray[np.int32], NDArray[np.float32], int]

def supported_isas() -> list[str]: ...
def distinct_rows(features: Rows, labels: Rows, /) -> tuple[_Arrays, _Arrays, NDArray[np.int32]]: ...
