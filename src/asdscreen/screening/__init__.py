"""From a study to a screen. Each subpackage is imported by its own name."""
