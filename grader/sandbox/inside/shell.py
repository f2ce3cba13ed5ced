"""An IPython shell, so that magics and `display` work, with nothing behind `!` or `%pip`."""

import pdb
import sys
import tempfile
from typing import Any

from IPython.core.interactiveshell import InteractiveShell
from IPython.utils.text import SList
from traitlets.config import Config

IGNORED_MAGICS = """
    autoreload cd conda config debug load_ext mamba matplotlib pdb pinfo pinfo2 pip reload_ext
    reset reset_selective timeit uv xdel
"""


def _ignore(*args: Any, **kwargs: Any) -> None:
    pass


def make_shell(folder: str) -> Any:
    config = Config()
    config.HistoryManager.enabled = False
    with tempfile.TemporaryDirectory(dir=folder) as profile:
        shell: Any = InteractiveShell.instance(config=config, ipython_dir=profile)
    shell.system = shell.enable_gui = pdb.set_trace = _ignore
    shell.getoutput = lambda *args, **kwargs: SList()
    shell.display_formatter.format = lambda *args, **kwargs: ({}, {})
    for magics in shell.magics_manager.magics.values():
        magics.update(dict.fromkeys(IGNORED_MAGICS.split(), _ignore))
    shell.user_ns["exit"] = shell.user_ns["quit"] = sys.exit
    return shell
