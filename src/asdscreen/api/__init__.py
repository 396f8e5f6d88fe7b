"""The public functions. They alone take paths, and every analysis audits.

`__init__.pyi` lists them. Each loads on first use, so that a command pays only for its own work.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
