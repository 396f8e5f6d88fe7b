"""What users need for classifiers of their own. It loads scikit-learn, so it stands apart."""

from asdscreen.learners import Untouched

__all__ = ["Untouched"]
