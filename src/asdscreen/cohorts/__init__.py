"""Giving a table's columns their roles, and the public and simulated data.

`__init__.pyi` lists the names. Each loads on first use, since scoring needs few of them.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
