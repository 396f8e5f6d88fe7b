"""The pages put together, in the report's style."""

from datetime import date
from importlib.resources import files

from flask import Flask, Response, render_template, request
from flask.typing import ResponseReturnValue
from jinja2 import ChoiceLoader, PackageLoader, StrictUndefined
from werkzeug.datastructures import MultiDict
from werkzeug.exceptions import HTTPException

from asdscreen.api.presentation import add_filters, meant_for
from asdscreen.core import AsdscreenError
from asdscreen.web import _instruments, _review, _runs, _score, _screen, _study
from asdscreen.web._choices import HOLDS_FOR
from asdscreen.web._guard import HEADERS
from asdscreen.web._wording import in_page_words, statements_in_page_words
from asdscreen.web._workspace import MOST_UPLOADED, TOO_LARGE, Workspace
from asdscreen.web.work import CANNOT_WRITE

# Python asks the Windows registry, where other programs call scripts plain text.
_TYPES = {"js": "text/javascript", "css": "text/css", "svg": "image/svg+xml", "html": "text/html"}
_MOST_FIELDS = 100_000
_TROUBLE = {
    404: "There is no such page. Uploads and results last only until the server stops.",
    413: TOO_LARGE,
}
_UNEXPECTED = (
    "Nothing was lost. If it happens again, the fault is in asdscreen, so please report it."
)


def create_app(workspace: Workspace) -> Flask:
    app = Flask("asdscreen.web")
    app.extensions["workspace"] = workspace
    app.config.update(MAX_CONTENT_LENGTH=MOST_UPLOADED, MAX_FORM_PARTS=_MOST_FIELDS)
    _set_up_templates(app, workspace)
    for module in (_study, _runs, _review, _screen, _score, _instruments):
        app.register_blueprint(module.pages)
    app.register_blueprint(_screen.model_pages)
    app.add_url_rule("/", "home", lambda: render_template("home.html"))
    app.add_url_rule("/report.css", view_func=report_style)
    app.register_error_handler(Exception, _trouble)
    app.after_request(_with_headers)
    return app


def report_style() -> Response:
    style = files("asdscreen.report") / "templates" / "report.css"
    return Response(style.read_bytes(), mimetype="text/css")


def _set_up_templates(app: Flask, workspace: Workspace) -> None:
    app.jinja_options = {
        "loader": ChoiceLoader([PackageLoader("asdscreen.web"), PackageLoader("asdscreen.report")]),
        "undefined": StrictUndefined,
        "trim_blocks": True,
        "lstrip_blocks": True,
    }
    add_filters(app.jinja_env)
    app.jinja_env.filters |= {
        "meant_for": meant_for,
        "in_page_words": in_page_words,
        "statements_in_page_words": statements_in_page_words,
    }
    app.jinja_env.globals |= {
        "workspace": workspace,
        "given": MultiDict(),
        "holds_for": HOLDS_FOR,
        "most_uploaded": MOST_UPLOADED,
        "problem": None,
        "today": date.today,
        "too_large": TOO_LARGE,
    }


def _trouble(error: Exception) -> ResponseReturnValue:
    if isinstance(error, HTTPException) and error.code:
        text = _TROUBLE.get(error.code, error.description)
        return render_template("trouble.html", title=error.name, text=text), error.code
    if isinstance(error, OSError) or isinstance(error.__cause__, OSError):
        text = CANNOT_WRITE
    else:
        # An unexpected error's own message could quote the data.
        text = in_page_words(error) if isinstance(error, AsdscreenError) else _UNEXPECTED
    return render_template("trouble.html", title="Something went wrong", text=text), 500


def _with_headers(response: Response) -> Response:
    for name, value in HEADERS.items():
        response.headers.setdefault(name, value)
    if response.status_code == 200 and (fixed := _TYPES.get(request.path.rpartition(".")[2])):
        response.mimetype = fixed
    response.cache_control.no_store = True
    return response
