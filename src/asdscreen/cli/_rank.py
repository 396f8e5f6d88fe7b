import asdscreen
from asdscreen.cli._options import DEFAULT_OUTPUT, DEFAULT_READING, File, Output, Reading, Seed
from asdscreen.cli._output import run_and_show


def rank(
    file: File,
    /,
    *,
    seed: Seed = 0,
    output: Output = DEFAULT_OUTPUT,
    reading: Reading = DEFAULT_READING,
) -> None:
    """Rank items and covariates by chi-squared, ANOVA F and correlation."""
    run_and_show(lambda _: [asdscreen.rank_features(file, seed=seed, **vars(reading))], output)
