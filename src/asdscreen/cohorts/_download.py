"""Getting a public data set's file: from the cache, its pinned address or the user's folder."""

import logging
import os
from pathlib import Path
from urllib.parse import quote

from asdscreen.cohorts._public import Dataset
from asdscreen.core import InputError

_HOST = "https://raw.githubusercontent.com"
_PATIENCE_SECONDS = 15


def address(dataset: Dataset) -> str:
    return f"{_HOST}/{quote(dataset.pinned)}"


def cached_path(dataset: Dataset) -> Path:
    """Give the place of the file in the cache, whether or not it is there yet."""
    import pooch

    folder = os.environ.get("ASDSCREEN_CACHE") or pooch.os_cache("asdscreen")
    return Path(folder).expanduser() / dataset.file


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
