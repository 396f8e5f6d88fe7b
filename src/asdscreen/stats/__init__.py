"""Metrics, intervals and tests on arrays.

`__init__.pyi` lists the names. Each loads on first use, so that an audit need not wait for SciPy.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
