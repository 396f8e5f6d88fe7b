import zipfile

import numpy as np
import pandas as pd
import pytest

import asdscreen

INVENTED = ["Quilla Vextor", "Brannoch Ulm", "Ysolde O'Tarn", "Żaneta van Orb"]


def cohort_with(**columns):
    random = np.random.default_rng(0)
    is_case = random.random(160) < 0.4
    cells = random.binomial(1, 0.3 + 0.25 * is_case[:, None], (160, 10))
    frame = pd.DataFrame(cells, columns=[f"Q{item}" for item in range(1, 11)])
    drawn = {name: random.choice(values, 160) for name, values in columns.items()}
    return frame.assign(**drawn, outcome=is_case)


PERSONAL = {
    "parent": ["vextor", "ulmington", "tarnley"],
    "Clinician name": ["VEXTOR", "ULMINGTON"],
    "seen_by": ["Q. Vextor", "B. Ulmington"],
    "diagnosing_clinician": ["Vextor", "Ulmington"],
    "mothers_name": ["Quilla", "Ysolde"],
    "parentname": ["Quilla", "Ysolde"],
    "caregiver_2": ["Quilla", "Ysolde"],
    "clinic_doctor": INVENTED,
    "diagnosis_made_by": INVENTED,
    "Name of person completing form": ["quilla vextor", "brannoch ulmington"],
    "opiekun": INVENTED,
    "x7": ["Vextor, Quilla", "Ulmington, Brannoch"],
    "site": ["Dr Vextor", "Dr. Ulmington"],
    "contact": ["quilla@example.org", "ulm@example.org"],
    "postcode": ["ZZ91", "ZZ92", "ZZ93"],
    "area": ["ZZ1 9QV", "ZY22 4QW"],
    "ZIP code": [90817, 90818, 90819],
}


@pytest.mark.parametrize("name", PERSONAL)
def test_names_and_postcodes_are_identifiers_however_often_they_recur(name):
    cohort = asdscreen.read_cohort(cohort_with(**{name: PERSONAL[name]}), features="all")
    assert [(each.name, each.exclusion) for each in cohort.excluded] == [(name, "identifier")]


def test_they_reach_no_result(tmp_path):
    study = asdscreen.run_study(
        cohort_with(**PERSONAL), features="all", models="lr,c45", save_model="lr", repeats=1
    )
    study.save(tmp_path / "out")
    texts = [path.read_bytes() for path in (tmp_path / "out").rglob("*.*")]
    with zipfile.ZipFile(tmp_path / "out/model.asdmodel") as model:
        texts.append(model.read("model.json"))
    written = b"".join(texts).lower()
    assert [word for word in (b"vextor", b"ulmington", b"zz9", b"zz1") if word in written] == []


def test_categories_that_name_nobody_stay():
    categories = {
        "completed_by": ["Mother", "Father", "Health Care Professional"],
        "parent": ["yes", "no"],
        "ethnicity": ["Middle Eastern", "White European", "South Asian"],
        "site_name": ["North Clinic", "South Clinic"],
        "enjoyed": ["Strongly Agree", "Strongly Disagree"],
        "mother_education": ["primary", "secondary"],
        "ancestry": ["White British", "South Asian", "Black African"],
        "income": ["Low Income", "Middle Income", "High Income"],
        "parent_concern": ["Very Concerned", "Not Concerned"],
        "medication_name": ["melatonin", "risperidone"],
        "teacher_rating": ["mild", "marked"],
        "rater": [1, 2, 3],
    }
    assert not asdscreen.read_cohort(cohort_with(**categories)).excluded
