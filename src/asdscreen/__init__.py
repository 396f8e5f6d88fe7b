"""Autism-screening studies with figures that hold on the next child."""
