from . import formats as formats
from . import match as match
from . import score as score
from . import svm as svm
from . import text as text

def supported_isas() -> list[str]: ...
