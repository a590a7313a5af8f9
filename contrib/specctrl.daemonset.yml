# SPDX-License-Identifier: GPL-2.0-only
# Runs the exporter on each node, and gives `kubectl exec` a place to run check. The image is built
# from the Containerfile beside this file. See kubernetes.rst.
apiVersion: v1
kind: Namespace
metadata:
  name: specctrl
  labels:
    # The baseline policy allows neither hostPath nor these capabilities.
    pod-security.kubernetes.io/enforce: privileged
---
apiVersion: apps/v1
kind: DaemonSet
metadata:
  name: specctrl
  namespace: specctrl
spec:
  selector:
    matchLabels:
      app.kubernetes.io/name: specctrl
  template:
    metadata:
      labels:
        app.kubernetes.io/name: specctrl
    spec:
      # It asks nothing of the API server, and shares no namespace with the node.
      automountServiceAccountToken: false
      enableServiceLinks: false
      nodeSelector:
        kubernetes.io/os: linux
        kubernetes.io/arch: amd64
      tolerations:
        - operator: Exists
      containers:
        - name: specctrl
          image: localhost/specctrl:latest  # Name the place that you pushed it to.
          imagePullPolicy: IfNotPresent
          args: [export, --root, /host, --threads, --per-tenant,
                 --prometheus, /metrics/specctrl.prom]
          # There is no limit on CPU time, as a throttled observer samples late.
          resources:
            requests: {cpu: 20m, memory: 128Mi}
            limits: {memory: 1Gi}
          securityContext:
            # A runtime gives added capabilities to user 0 alone.
            runAsUser: 0
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities:
              drop: [ALL]
              add: [BPF, PERFMON]
            # The default profile of Podman and CRI-O allows bpf() only with CAP_SYS_ADMIN.
            seccompProfile:
              type: Unconfined
            # SELinux lets an ordinary container neither use BPF nor read the node's /proc.
            seLinuxOptions:
              type: spc_t
          volumeMounts:
            - {name: proc, mountPath: /host/proc, readOnly: true, recursiveReadOnly: IfPossible}
            - {name: sys, mountPath: /host/sys, readOnly: true, recursiveReadOnly: IfPossible}
            - {name: pods, mountPath: /host/var/log/pods, readOnly: true}
            - {name: containers, mountPath: /host/var/log/containers, readOnly: true}
            - {name: metrics, mountPath: /metrics}
      volumes:
        - {name: proc, hostPath: {path: /proc}}
        - {name: sys, hostPath: {path: /sys}}
        # Only the names in these two are read, and no log.
        - {name: pods, hostPath: {path: /var/log/pods}}
        - {name: containers, hostPath: {path: /var/log/containers}}
        # The folder of node_exporter's textfile collector.
        - name: metrics
          hostPath: {path: /var/lib/prometheus/node-exporter, type: DirectoryOrCreate}
