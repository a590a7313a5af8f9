# SPDX-License-Identifier: GPL-2.0-only
"""A plugin for sos 4, which saves what `specctrl-top check --root` cannot otherwise see."""

from sos.report.plugins import DebianPlugin, IndependentPlugin, Plugin

TABLE = "/sys/kernel/debug/x86/spec_ctrl_msrs"


# sos 4.0 passes over an independent plugin on Debian.
class Specctrl(Plugin, IndependentPlugin, DebianPlugin):  # type: ignore[misc]
    short_desc = "IBRS held by idle SMT siblings"
    plugin_name = "specctrl"
    profiles = ("system", "performance")
    commands = ("specctrl-top",)

    def setup(self) -> None:
        # Not by a wildcard: reading spec_ctrl_msrs_ipi interrupts every CPU.
        self.add_copy_spec([TABLE, f"{TABLE}_idle"])
        # The tuned plugin runs only on Red Hat's systems.
        self.add_copy_spec(["/etc/tuned", "/usr/lib/tuned"])
        self.add_cmd_output("tuned-adm active")
        self.add_cmd_output("od -An -td4 -N4 /dev/cpu_dma_latency",
                            suggest_filename="cpu_dma_latency")
        self.add_cmd_output("specctrl-top check --json", suggest_filename="check.json")
