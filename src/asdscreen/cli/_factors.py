import asdscreen
from asdscreen.cli._options import (
    DEFAULT_FACTORING,
    DEFAULT_OUTPUT,
    DEFAULT_READING,
    Factoring,
    Factors,
    File,
    Output,
    Reading,
    Seed,
)
from asdscreen.cli._output import run_and_show


def factors(
    file: File,
    /,
    *,
    factors: Factors = None,
    seed: Seed = 0,
    factoring: Factoring = DEFAULT_FACTORING,
    output: Output = DEFAULT_OUTPUT,
    reading: Reading = DEFAULT_READING,
) -> None:
    """Find which items go together, by exploratory factor analysis."""
    options = vars(reading) | vars(factoring)
    run_and_show(
        lambda _: [asdscreen.analyse_factors(file, factors=factors, seed=seed, **options)],
        output,
    )
