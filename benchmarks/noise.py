"""What the default comparison finds in simulated cohorts that hold nothing to find."""

import numpy as np
import pandas as pd

import asdscreen

N_COHORTS = 50
N_PEOPLE = 100


def noise(seed: int, rows_each: int = 1) -> pd.DataFrame:
    """Give random answers and outcomes. A person's rows differ in one answer in twenty."""
    random = np.random.default_rng(seed)
    person = np.arange(N_PEOPLE).repeat(rows_each)
    answers = (random.random((N_PEOPLE, 10)) < 0.5)[person]
    answers ^= random.random(answers.shape) < 0.05
    frame = pd.DataFrame(answers.astype(int), columns=[f"Q{item}" for item in range(1, 11)])
    return frame.assign(child_id=person, outcome=random.integers(2, size=N_PEOPLE)[person])


def main() -> None:
    print("| Rows a person | Best AUC | Corrected | Interval covers .5 | Mean width |")
    print("| --- | --- | --- | --- | --- |")
    for rows_each in (1, 4):
        selections = [
            asdscreen.compare_models(noise(seed, rows_each)).selected for seed in range(N_COHORTS)
        ]
        figures = [
            (
                each.best.metrics["auc"].value,
                each.auc.value,
                each.auc.low <= 0.5 <= each.auc.high,
                each.auc.high - each.auc.low,
            )
            for each in selections
        ]
        best, corrected, covered, width = np.mean(figures, axis=0)
        print(f"| {rows_each} | {best:.3f} | {corrected:.3f} | {covered:.0%} | {width:.3f} |")


if __name__ == "__main__":
    main()
