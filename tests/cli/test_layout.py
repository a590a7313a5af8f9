# SPDX-License-Identifier: GPL-2.0-only
"""The lint check of the tool's layout, on small trees that break it."""

import subprocess

import pytest

from rig import PROJECT
from trees import write

SOUND = {"lib/text.c": "int text(void) { return 1; }",
         "model/cpu.h": "int cpu(void);",
         "model/cpu.c": "int text(void); int cpu(void) { return text(); }",
         "view/screen/row.c": '#include "model/cpu.h"\nint row(void) { return cpu(); }'}


@pytest.mark.parametrize("files, fault", [
    ({}, ""),
    ({"lib/text.h": '#include "model/cpu.h"'}, "lib/ may not include model/cpu.h"),
    ({"view/cell.h": '#include "advise/advise.h"'}, "view/ may not include advise/advise.h"),
    ({"view/words/say.h": '#include "view/text/table.h"'}, "is in a later folder of view/"),
    ({"util/misc.h": ""}, "util/ is not a folder of the layout"),
    ({"lib/text.c": "int row(void); int text(void) { return row(); }"}, "a circle: ")])
def test_what_it_finds(tmp_path, files, fault):
    write(tmp_path, {**SOUND, **files})
    for source in tmp_path.rglob("*.c"):
        subprocess.run(["cc", "-I", tmp_path, "-c", source, "-o", source.with_suffix(".o")],
                       check=True)
    result = subprocess.run([PROJECT / "scripts/check-layout", tmp_path, tmp_path],
                            capture_output=True, text=True)
    assert (result.returncode, len(result.stdout.splitlines())) == (bool(fault), bool(fault))
    assert fault in result.stdout
