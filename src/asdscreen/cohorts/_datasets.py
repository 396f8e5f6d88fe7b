"""The seven public data sets: whose they are and how their labels arose.

A file comes from the cache, its pinned address or the user's folder.
"""

import logging
import os
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import quote

from asdscreen.core import InputError, suggestion, user_path


@dataclass(frozen=True)
class Dataset:
    """A public data set.

    Attributes
    ----------
    file
        Its name in the cache and in a `--data` folder.
    home
        Where its makers published it.
    pinned
        A copy at a fixed commit, as 'owner/repository/commit/path'. `sha256` is that copy's.
    """

    name: str
    file: str
    instrument: str
    rows: int
    positives: int
    labels: str
    credit: str
    licence: str
    home: str
    pinned: str
    sha256: str


_AQ_LABELS = "The questionnaire's own cut-off (7 or more of 10), not a diagnosis"
_OPEN, _UNCONFIRMED = "CC BY 4.0", "Not confirmed: ask the author before passing it on"
_UCI = "Fadi Thabtah 2017, UCI Machine Learning Repository"
_APP = "Fadi Thabtah 2018, ASDTests app"
_APP_HOME = "http://fadifayez.com/autism-datasets/"
_APP_COPIES = "BasmaRG/ASD/dab726bef16913cc77081a773c902a4bcefdb052/Data"
DATASETS = {
    each.name: each
    for each in (
        Dataset(
            "child-2017",
            "Autism-Child-Data.arff",
            "aq10-child",
            rows=292,
            positives=141,
            labels=_AQ_LABELS,
            credit=f"{_UCI} 419",
            licence=_OPEN,
            home="https://doi.org/10.24432/C5659W",
            pinned="puechli/sd/b2b278daececac66c455f837fd7be68dae6013d7/Autism-Child-Data.arff",
            sha256="650ec2e5ef65dbde46c85292ed1a3912e53d52f924b47c27e6ff867b48c71071",
        ),
        Dataset(
            "adolescent-2017",
            "Autism-Adolescent-Data.arff",
            "aq10-adolescent",
            rows=104,
            positives=63,
            labels=_AQ_LABELS,
            credit=f"{_UCI} 420",
            licence=_OPEN,
            home="https://doi.org/10.24432/C5V89T",
            pinned="Jaswanth1902/Autism_Screening_Agent/d676eac06e8d2ca22403110c72d870e0a22263ef"
            "/data/raw/Autism-Adolescent-Data.arff",
            sha256="eeae82392623061394f9533276a2777bf927b9f0b27fcfafa5d0750970efa281",
        ),
        Dataset(
            "adult-2017",
            "Autism-Adult-Data.arff",
            "aq10-adult",
            rows=704,
            positives=189,
            labels=_AQ_LABELS,
            credit=f"{_UCI} 426",
            licence=_OPEN,
            home="https://doi.org/10.24432/C5F019",
            pinned="djowvani/dataset-kdd-analysis-autism-screening-adult"
            "/6b2352a53b2249e947630a1110f8cc398b5f06a0/Autism-Adult-Data.arff",
            sha256="30838a0d16a148dd2572f162be78b97288e0e88824fa1f5cbe19e60b71c2d6a6",
        ),
        Dataset(
            "child-2018",
            "child-2018.csv",
            "aq10-child",
            rows=509,
            positives=257,
            labels=_AQ_LABELS,
            credit=_APP,
            licence=_UNCONFIRMED,
            home=_APP_HOME,
            pinned=f"{_APP_COPIES}/Child-Data2018.csv",
            sha256="dc473402c4c005e93aef1379e5cb2e9433628cb08c77c45e1f89dfcf1112af57",
        ),
        Dataset(
            "adult-2018",
            "adult-2018.csv",
            "aq10-adult",
            rows=1118,
            positives=358,
            labels=_AQ_LABELS,
            credit=_APP,
            licence=_UNCONFIRMED,
            home=_APP_HOME,
            pinned=f"{_APP_COPIES}/Adult-Data2018.csv",
            sha256="248988796bb81636d1de649a8978022ae5624bac1d7354354fbd434bef690240",
        ),
        Dataset(
            "toddler-2018",
            "toddler-2018.csv",
            "qchat10",
            rows=1054,
            positives=728,
            labels="A cut-off on the questionnaire (4 or more of 10), not a diagnosis",
            credit=_APP,
            licence=_UNCONFIRMED,
            home="https://www.kaggle.com/datasets/fabdelja/autism-screening-for-toddlers",
            pinned="KarthikKota2003/autism-screening-ml/12c1d00388df09424f51fb79beb2c6cfbbccf537"
            "/Autism_Toddler_Data.csv",
            sha256="818d604290cdae767f40a1bfcc2ca5634f1ba9ed1c31bfd41aa4b450943d973f",
        ),
        Dataset(
            "polish-qchat",
            "polish-qchat.sav",
            "qchat25",
            rows=252,
            positives=135,
            labels="A diagnosis of autism, against typically developing controls",
            credit="Niedzwiecka, Pisula and Domasiewicz 2020, Mendeley Data, version 2",
            licence=_OPEN,
            home="https://doi.org/10.17632/tmpkt2mfkg.2",
            pinned="RELEBOHILE-PHEKO/Autism-Risk-Screening/172df19f3234869df0376da466c21de80654264c"
            "/data/raw/qchat/QCHAT_dataset2 mendeley.sav",
            sha256="7fed516fc4e615f4750d0e44c1eea538bbdcdee989e8c2ff8de719976fa08a41",
        ),
    )
}


def find_dataset(name: str) -> Dataset:
    """Look a data set up by its name or its file's, in any case."""
    for dataset in DATASETS.values():
        if name.strip().casefold() in (dataset.name, dataset.file.casefold()):
            return dataset
    raise InputError(f"There is no public data set '{name}'. {suggestion(name, DATASETS)}")


_HOST = "https://raw.githubusercontent.com"
_PATIENCE_SECONDS = 15


def address(dataset: Dataset) -> str:
    return f"{_HOST}/{quote(dataset.pinned)}"


def cached_path(dataset: Dataset) -> Path:
    """Give the place of the file in the cache, whether or not it is there yet."""
    import pooch

    folder = os.environ.get("ASDSCREEN_CACHE") or pooch.os_cache("asdscreen")
    return user_path(folder) / dataset.file


def fetch(dataset: Dataset) -> Path:
    """Give the cached file, first downloading it unless it is there with the right SHA-256."""
    import pooch
    from requests import HTTPError, RequestException

    path, url = cached_path(dataset), address(dataset)
    pooch.get_logger().setLevel(logging.WARNING)
    downloader = pooch.HTTPDownloader(timeout=_PATIENCE_SECONDS)
    try:
        pooch.retrieve(url, dataset.sha256, path.name, path.parent, downloader=downloader)
    except HTTPError as error:
        problem = f"the server answered {error.response.status_code}"
    except RequestException:
        problem = "the server could not be reached"
    except ValueError:
        problem = "what arrived does not have the pinned SHA-256, so it was not kept"
    except OSError as error:
        raise InputError(
            f"Could not keep {dataset.file} in '{path.parent}': {error.strerror or error}. "
            "Name another folder in the environment variable ASDSCREEN_CACHE."
        ) from error
    else:
        return path
    stale = " The file now there is not the pinned copy." if path.exists() else ""
    raise InputError(
        f"Could not download {dataset.file}: {problem}. Get it from {url} and save it as "
        f"'{path}'.{stale} `reproduce --data DIR` takes any copy named {dataset.file}.",
        "data",
    )


def locate(dataset: Dataset, folder: Path | None) -> Path:
    """Give the file in the user's folder, whatever its hash. With no folder, fetch it."""
    if folder is None:
        return fetch(dataset)
    path = folder / dataset.file
    for candidate in (path, path.with_suffix(".csv")):
        if candidate.exists():
            return candidate
    raise InputError(
        f"The --data folder has no {dataset.file}. `asdscreen datasets fetch {dataset.name}` "
        "gets a copy to put there.",
        "data",
    )
