"""What every layer shares: the cohort, the options, errors, limits, words and atomic writes.

`__init__.pyi` lists the names. Each loads on first use, so that `--help` needs no pandas.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
