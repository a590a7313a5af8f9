# SPDX-License-Identifier: GPL-2.0-only
"""A machine of four cores with a worker on CPU 2, and its findings about neighbours."""

import json
from pathlib import Path
from typing import Any, Mapping, Optional, Sequence

from recordings import Load, Recording
from trees import run
from workloads import GZIP, WORKER, Object, compose

NIC = {"kind": "irq", "name": "eth0-rx-3", "irq": 41}
NET_RX = {"kind": "irq", "name": "softirq/NET_RX", "irq": -1}
BUSY = Load(1)
CORE = {2: BUSY, 3: BUSY}
BESIDE_GZIP = [(WORKER, 2, "beside", GZIP, 1)]


def machine(loads: Mapping[int, Load], rows: Sequence[Sequence[Any]],
            workload: Optional[Object] = None, **options: Any) -> Recording:
    options = {"cpus": 8, "mode": "eibrs", "max_cstate": None, **options}
    return compose(loads, rows, workload=workload, **options)


def replay(folder: Path, recording: Recording) -> Object:
    path = recording.write(folder / "run")
    text, data = (run("replay", path, view) for view in ("-b", "--json"))
    assert (text.returncode, data.returncode, text.stderr) == (0, 0, "")
    return {**json.loads(data.stdout), "text": text.stdout}


def finding_in(result: Object, name: str, alone: bool = True) -> Object:
    """With its fixes and its causes by their ids."""
    about = {item["id"]: item for item in result["findings"] if "free_cpus" in item}
    assert name in about and (len(about) == 1 or not alone), list(about)
    assert (about[name]["verdict"], result["neighbours"]) == ("clear", "noisy")
    return {**about[name], **{key: {item["id"]: item for item in about[name][key]}
                              for key in ("fixes", "causes")}}


def commands(finding: Object) -> dict[str, tuple[str, str]]:
    return {name: (fix["command"], fix["undo_command"]) for name, fix in finding["fixes"].items()}
