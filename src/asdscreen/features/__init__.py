"""Describing features: their ranking, their factors, and how well items measure.

`__init__.pyi` lists the names. Each loads on first use, so that an audit needs no SciPy.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
