"""Formgrader alone, on loopback, behind a token. It has no kernels and serves no other files."""

import secrets
import signal
import webbrowser

from jupyter_server.serverapp import ServerApp
from nbgrader.server_extensions.formgrader.formgrader import FormgradeExtension
from traitlets.config import Config

from grader.course_folder import Course
from grader.errors import UserError

# Pages load nothing from elsewhere, so marking works offline and tells nobody who is marking.
_CONTENT_POLICY = "default-src 'self' 'unsafe-inline' data:; frame-ancestors 'none'"
_FIRST_PAGE = "/formgrader/gradebook"


class MarkingServer(ServerApp):
    default_services = ("auth",)  # type: ignore[assignment]

    def load_config_file(self, *_: object, **__: object) -> None:
        """The instructor's Jupyter settings could lift the token or open another address."""

    def init_signal(self) -> None:
        for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
            signal.signal(number, lambda *_: self.stop(from_signal=True))


def serve(course: Course, port: int | None, *, confined: bool, open_browser: bool) -> None:
    """Returns when the instructor stops it. The working directory must be the course's."""
    token = secrets.token_hex(24)
    config = Config({"Proxgrade": {"sandbox": confined}, "IdentityProvider": {"token": token}})
    config.ServerApp.update(
        ip="127.0.0.1",
        root_dir=str(course.root),
        default_url=_FIRST_PAGE,
        allow_root=True,
        log_level="ERROR",
        tornado_settings={"headers": {"Content-Security-Policy": _CONTENT_POLICY}},
        **({} if port is None else {"port": port, "port_retries": 0}),
    )
    server = MarkingServer(config=config)
    server.initialize([], find_extensions=False)
    _add_formgrader(server, course)

    address = f"http://127.0.0.1:{server.port}{_FIRST_PAGE}?token={token}"
    print(f"Formgrader is at {address}\nPress Ctrl-C when you have finished.", flush=True)
    server.start_app()
    if open_browser:
        # A file that leads there, so that the token is on no command line.
        webbrowser.open(f"file://{server.browser_open_file}")
    server.start_ioloop()


def _add_formgrader(server: ServerApp, course: Course) -> None:
    formgrader = FormgradeExtension(parent=server)
    formgrader.root_dir, formgrader.log = server.root_dir, server.log
    formgrader.initialize([])
    if "exporter_class" not in formgrader.config.Autograde:
        raise UserError(
            f"{course.root / 'nbgrader_config.py'} is missing or does not plug proxgrade in. "
            "Copy it from a folder made by `proxgrade init`."
        )
    formgrader.init_tornado_settings(server.web_app)
    formgrader.init_handlers(server.web_app)
    # Formgrader writes student ids into its pages as they are.
    server.web_app.settings["nbgrader_jinja2_env"].autoescape = True
