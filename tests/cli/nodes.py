# SPDX-License-Identifier: GPL-2.0-only
"""Composed pods: the cgroups and the files that a kubelet would make. No kubelet made these."""

import hashlib
import uuid
from dataclasses import dataclass


@dataclass(frozen=True)
class Pod:
    name: str  # NAMESPACE/NAME
    container: str = "app"
    driver: str = "systemd"

    @property
    def uid(self) -> str:
        return str(uuid.uuid5(uuid.NAMESPACE_DNS, self.name))

    @property
    def container_id(self) -> str:
        return hashlib.sha256(f"{self.name}/{self.container}".encode()).hexdigest()

    @property
    def cgroup(self) -> str:
        """Of its container."""
        if self.driver == "cgroupfs":
            return f"/kubepods/burstable/pod{self.uid}/{self.container_id}"
        return ("/kubepods.slice/kubepods-burstable.slice/"
                f"kubepods-burstable-pod{self.uid.replace('-', '_')}.slice/"
                f"cri-containerd-{self.container_id}.scope")

    @property
    def files(self) -> list[str]:
        namespace, name = self.name.split("/")
        return [f"/var/log/pods/{namespace}_{name}_{self.uid}/{self.container}/0.log",
                f"/var/log/containers/{name}_{namespace}_{self.container}-{self.container_id}.log"]

    @property
    def tenant(self) -> dict[str, str]:
        return {"kind": "pod", "name": self.name, "container": self.container}
