# SPDX-License-Identifier: GPL-2.0-only
"""Recordings as people pass them on: compressed, rewritten or cut; and those past the limits."""

import bz2
import gzip
import json
import lzma
import re
import resource
import subprocess

import pytest

from recordings import Load, Recording
from trees import TOOL, run

TEXT = Recording().run(3, {2: Load(busy=0.75, comm="l2fwd"), 3: Load(busy=0.25)}).text()


def zstd(data):
    return subprocess.run("zstd", input=data, stdout=subprocess.PIPE, check=True).stdout


def as_doubles(text):
    """Large numbers, as jq 1.6 writes them."""
    return re.sub(r"\d{16,}", lambda digits: repr(float(digits[0])), text)


def spread(text):
    return "".join(json.dumps(json.loads(line), indent=2) + "\n" for line in text.splitlines())


def replay(data, tmp_path, piped=False, **options):
    (tmp_path / "run").write_bytes(data)
    result = subprocess.run([TOOL, "replay", "--json", "-" if piped else tmp_path / "run"],
                            input=data if piped else b"", capture_output=True, **options)
    reports = [json.loads(line) for line in result.stdout.splitlines()]
    return (result.returncode, [(each["time"], each["cpus"][2]["exposed"]) for each in reports],
            result.stderr.decode())


WHOLE = [(1_700_000_001, 0.5), (1_700_000_002, 0.5), (1_700_000_003, 0.5)]
FORMS = {
    "gz": gzip.compress, "xz": lzma.compress, "bz2": bz2.compress, "zst": zstd,
    "gz-in-parts": lambda data: gzip.compress(data[:999]) + gzip.compress(data[999:]),
    "all-doubles": lambda data: re.sub(rb"(?<=[:,\[])(\d+)(?=[,\]}])", rb"\1.0",
                                       data.replace(b"0,1,2,3", b"0-3")),
    "jq-c": lambda data: as_doubles(data.decode()).encode(),
    "jq": lambda data: as_doubles(spread(data.decode())).encode(),
}


@pytest.mark.parametrize("piped", [False, True], ids=["file", "pipe"])
@pytest.mark.parametrize("form", FORMS)
def test_every_form_reads_the_same(tmp_path, form, piped):
    assert "1.7e+18" in as_doubles(TEXT)
    assert replay(FORMS[form](TEXT.encode()), tmp_path, piped) == (0, WHOLE, "")


def test_a_plain_recording_does_not_load_libarchive(tmp_path):
    def loads(data):
        return "libarchive" in replay(data, tmp_path, env={"LD_DEBUG": "files"})[2]

    assert loads(lzma.compress(TEXT.encode())) and not loads(TEXT.encode())


@pytest.mark.parametrize("form", ["gz", "xz", "zst"])
def test_a_compressed_file_that_is_cut_short_is_not_taken_for_whole(tmp_path, form):
    status, _, error = replay(FORMS[form](TEXT.encode())[:-40], tmp_path)
    assert status == 65 and "cut short" in error


@pytest.mark.parametrize("arguments", [["check"], ["check", "--to", "1"], ["replay", "-n", "1"]])
def test_a_gzip_file_whose_checksum_fails_is_refused(tmp_path, arguments):
    """Stored blocks let a name change, and leave the data valid."""
    long = Recording().run(200, {2: Load(busy=1, comm="l2fwd")}).text().encode()
    (tmp_path / "run").write_bytes(gzip.compress(long, 0).replace(b"l2fwd", b"l3fwd", 1))
    result = run(*arguments, tmp_path / "run")
    assert result.returncode == 65 and "incorrect data check" in result.stderr
    assert arguments[0] == "replay" or not result.stdout


@pytest.mark.parametrize("rewrite", [str, spread], ids=["lines", "spread"])
def test_a_cut_anywhere_in_the_last_sample_with_a_newline_added(tmp_path, rewrite):
    *whole, last = map(rewrite, TEXT.splitlines(keepends=True))
    line = "".join(whole).count("\n") + 1
    for kept in [*range(1, 130), *range(len(last) - 8, len(last) - 1)]:
        data = "".join(whole) + last[:kept] + ["\n", "\r\n", "\n\n"][kept % 3]
        status, reports, error = replay(data.encode(), tmp_path)
        assert (status, reports) == (0, WHOLE[:2]), last[:kept]
        assert f"line {line}: cut short" in error


def limit_memory(mib):
    return lambda: resource.setrlimit(resource.RLIMIT_DATA, (mib << 20, mib << 20))


@pytest.mark.parametrize("start, piece, count, words", [
    ("[", "{},", 10**6, "65536 objects"), ("[", "[],", 10**6, "65536 objects"),
    ("{", '"k":1,', 10**5, "65536 objects"), ("[", "1,", 1_500_000, "1048576 values"),
    ("['\"',", "{},", 10**6, "65536 objects"), ('["\\\\",', "{},", 10**6, "65536 objects"),
    ("{\n\"a\":[\n", "{},\n", 10**6, "65536 objects"), ('"', "x" * 1024, 2**15, "32 MiB"),
])
def test_past_a_limit_it_is_refused_in_little_memory(tmp_path, start, piece, count, words):
    data = (TEXT + start + piece * count + "\n").encode()
    status, reports, error = replay(data, tmp_path, preexec_fn=limit_memory(100))
    assert (status, reports) == (65, WHOLE)
    assert "line 7: " in error and words in error and "the limit" in error


def test_the_largest_sample_that_a_machine_can_give_is_admitted(tmp_path):
    """It has 8,192 CPUs, every state, every column in full, and names made of brackets."""
    cpus = 8192
    recording = Recording(cpus).run(1, others=Load(busy=0.5, comm='{[:,"\\' + "{" * 9))

    def columns(names):
        return {name: [10**18] * cpus for name in names.split()}

    for line in recording.lines[2:]:
        sample = line["sample"]["cpus"]
        sample["states"] = [columns("entries asleep_ns partner_ran_ns")] * 11
        # These stand for the fields that the composed recording leaves out, and then some.
        sample["more"] = columns(" ".join(f"field{number}" for number in range(40)))
    result = run("replay", "-Sq", recording.write(tmp_path / "run"))
    assert (result.returncode, result.stderr) == (0, "")
