# SPDX-License-Identifier: GPL-2.0-only
"""Composed tuned profiles, each with the limit that tuned sets for it on a Skylake-SP.

tests/vm/test_tuned.py holds these limits against Debian's tuned.
"""

from typing import Optional

from trees import Files

PARENTS = {"quick": "[cpu]\nforce_latency=5", "easy": "[cpu]\nforce_latency=200",
           "plain": "[main]\nsummary=Sets nothing",
           "named": "[variables]\nlimit=7\n[cpu]\nforce_latency=${limit}"}
SITE = "/etc/tuned/site.conf"


def profile(text: str, parent: str = "", **others: str) -> Files:
    """The files of an active profile called mine, and of those that it may include."""
    mine = f"[main]\ninclude={parent}\n{text}" if parent else text
    return {"etc/tuned/active_profile": "mine",
            "etc/tuned/post_loaded_profile": "",
            **{f"etc/tuned/{name}/tuned.conf": each
               for name, each in {**PARENTS, "mine": mine, **others}.items()}}


def forced(value: str) -> Files:
    return profile(f"[cpu]\nforce_latency={value}")


# None is no limit.
CASES: dict[str, tuple[Files, Optional[int]]] = {
    "number": (forced("17"), 17),
    "zero": (forced("0"), 0),
    "none": (forced("None|3"), None),
    "state-by-id": (forced("cstate.id:2|3"), 10),
    "state-by-name": (forced("cstate.name:C1"), 2),
    "poll": (forced("cstate.name:POLL|9"), 0),
    "no-zero": (forced("cstate.id_no_zero:0|cstate.name_no_zero:POLL|9"), 9),
    "no-such-state": (forced("cstate.id:8|cstate.name:C7| 12 "), 12),
    "space-before-state": (forced("soon| cstate.id:1|13"), 13),
    "nothing-resolves": (forced("cstate.name:C7|soon"), None),
    "comment": (forced("1 # quick"), 1),
    "semicolon": (forced("1 ; quick"), None),
    "indented": (profile("  [cpu]\n  ; a note\n  governor=performance\n  force_latency = 4"), 4),
    "continued": (profile("[cpu]\ngovernor=performance\n  force_latency=4"), None),
    "repeated": (profile("[cpu]\nforce_latency=4\n[main]\n[cpu]\nforce_latency=6"), 6),
    "long-line": (forced("cstate.name:C7|" * 40 + "14"), 14),

    "inherited": (profile("[cpu]\ngovernor=performance", "quick"), 5),
    "overridden": (profile("[cpu]\nforce_latency=None", "quick"), None),
    "include-list": (profile("", "easy, plain ;\n    quick"), 5),
    "include-once": (profile("", "quick,easy,quick"), 200),
    "include-optional": (profile("", "-absent,-quick"), 5),
    "include-loop": (profile("", "other", other="[main]\ninclude=mine,quick"), 5),
    "two-active": ({**profile(""), "etc/tuned/active_profile": "easy quick"}, 5),
    "post-loaded": ({**profile("", "easy"), "etc/tuned/post_loaded_profile": "quick"}, 5),

    "disabled": (profile("[cpu]\nenabled=false", "quick"), None),
    "enabled-again": (profile("[cpu]", "off", off="[cpu]\nenabled=0\nforce_latency=5"), 5),
    "replaced": (profile("[cpu]\nreplace=1\ngovernor=performance", "quick"), None),
    "dropped": (profile("[cpu]\ndrop=governor, force_latency", "quick"), None),
    "typed": (profile("[fast]\ntype=cpu\nforce_latency=8"), 8),
    "second-instance": (profile("[fast]\ntype=cpu\nforce_latency=8", "easy"), 200),
    "priority": (profile("[fast]\ntype=cpu\npriority=-1\nforce_latency=8", "easy"), 8),
    "no-devices": (profile("[cpu]\ndevices=!cpu*", "quick"), None),
    "other-architecture": (profile("[cpu]\nuname_regex=aarch64", "quick"), None),
    "this-architecture": (profile("[cpu]\nuname_regex=x86_\\d+", "quick"), 5),
    "this-vendor": (profile("[cpu]\ncpuinfo_regex=vendor_id\\s+:\\s+GenuineIntel", "quick"), 5),

    "variable": (profile("[variables]\nlimit=9", "named"), 9),
    "variable-of-variable": (profile("[variables]\na=1\nb=${a}1\n[cpu]\nforce_latency=${b}"), 11),
    "variable-undefined": (forced("${absent}|15"), 15),
    "variable-file": ({**profile(f"[variables]\ninclude={SITE}", "named"),
                       SITE[1:]: "# Ours\nbare\nlimit = cstate.name:C1E|140"}, 10),
    "variable-file-beside": ({**profile("[variables]\ninclude=${i:PROFILE_DIR}/ours", "named"),
                              "etc/tuned/mine/ours": "limit=16"}, 16),
    "strip": (forced("${f:strip: 1:8 }"), 18),
    "kernel-release": (profile("", "plain${f:regex_search_ternary:${f:exec:uname:-r}:^6:,quick:}"),
                       5),
    "provider": (profile("", "-provider-${f:exec:cat:/var/lib/provider},quick"), 5),
}
