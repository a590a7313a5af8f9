# SPDX-License-Identifier: GPL-2.0-only
"""A terminal to type at and to read: one pane of a private tmux server."""

import os
import re
import subprocess
import tempfile
import time
from pathlib import Path
from typing import Callable, Union

SETTINGS = """
set -g status off
set -g remain-on-exit on
set -g remain-on-exit-format ""
set -g default-terminal tmux-256color
set -g default-shell /bin/sh
set -s escape-time 0
"""
PATIENCE = 30


class Terminal:
    """Runs a shell command during a `with` block."""

    def __init__(self, command: str, columns: int = 80, lines: int = 24) -> None:
        self._start = ["new-session", "-d", "-x", str(columns), "-y", str(lines), command]

    def __enter__(self) -> "Terminal":
        self._folder = tempfile.TemporaryDirectory(prefix="specctrl-tmux-")
        settings = Path(self._folder.name, "settings")
        settings.write_text(SETTINGS)
        self.tmux("-f", str(settings), *self._start)
        return self

    def __exit__(self, *exception: object) -> None:
        self.tmux("kill-server", check=False)
        self._folder.cleanup()

    def tmux(self, *arguments: str, check: bool = True) -> str:
        environment = {name: value for name, value in os.environ.items()
                       if not re.match("LC_|TMUX|NO_COLOR$|LINES$|COLUMNS$", name)}
        return subprocess.run(["tmux", "-u", "-S", f"{self._folder.name}/socket", *arguments],
                              env={**environment, "LANG": "C.UTF-8"}, check=check,
                              stdout=subprocess.PIPE, encoding="utf-8").stdout

    def ask(self, variable: str) -> str:
        """The value of one of tmux's format variables."""
        return self.tmux("display-message", "-p", f"#{{{variable}}}").strip()

    def text(self, styled: bool = False) -> str:
        return self.tmux("capture-pane", "-p", *["-e", "-N"] * styled)

    def unwrapped(self) -> str:
        """For what follows a path, whose length decides where the terminal breaks the line."""
        return self.tmux("capture-pane", "-p", "-J")

    def press(self, *keys: str) -> None:
        """Keys as tmux names them; any other word is typed."""
        self.tmux("send-keys", "--", *keys)

    def resize(self, columns: int, lines: int) -> None:
        self.tmux("resize-window", "-x", str(columns), "-y", str(lines))

    def wait(self, sign: Union[str, Callable[[str], object]], patience: float = PATIENCE) -> str:
        """Returns the screen once it matches a pattern, or satisfies a function, and is still.

        A screen is sent in pieces, so one look could catch half of it.
        """
        def shows(text: str) -> object:
            return re.search(sign, text, re.MULTILINE) if isinstance(sign, str) else sign(text)

        deadline = time.monotonic() + patience
        before = None
        while not (shows(text := self.text()) and text == before):
            if time.monotonic() > deadline:
                raise TimeoutError(f"the screen never showed {sign!r}:\n{text}")
            before = text
            time.sleep(0.01)
        return text
