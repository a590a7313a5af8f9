# SPDX-License-Identifier: GPL-2.0-only
# Alerts on what `specctrl-top export` writes. Documentation/fleet.rst describes the series.
groups:
  - name: specctrl
    rules:
      # node_exporter goes on serving a file that nobody updates, so the rest heed only fresh ones.
      - record: instance:specctrl_fresh:bool
        expr: time() - specctrl_last_success_timestamp_seconds < bool 300 + 2 * specctrl_interval_seconds

      # An average, so that a load that comes and goes does not keep resetting the alert.
      - alert: SpecctrlAffected
        expr: >
          avg_over_time(specctrl_verdict{verdict="affected"}[10m]) > 0.5
          and ignoring (verdict) instance:specctrl_fresh:bool == 1
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: Legacy IBRS is slowing busy CPUs on {{ $labels.instance }}.
          description: Run `specctrl-top check` there for the cause and the fixes.

      - alert: SpecctrlAtRisk
        expr: >
          avg_over_time(specctrl_verdict{verdict="at-risk"}[10m]) >= 0.5
          and ignoring (verdict) instance:specctrl_fresh:bool == 1
        for: 1h
        labels:
          severity: info
        annotations:
          summary: Legacy IBRS can slow work on {{ $labels.instance }}.
          description: Run `specctrl-top check` there for the cause and the fixes.

      # It needs an export with a workload. One that hardly runs is left alone.
      - alert: SpecctrlSharedCores
        expr: >
          rate(specctrl_workload_shared_min_seconds_total[10m])
          / rate(specctrl_workload_ran_max_seconds_total[10m]) >= 0.2
          and rate(specctrl_workload_ran_min_seconds_total[10m]) >= 0.05
          and instance:specctrl_fresh:bool == 1
        for: 15m
        labels:
          severity: warning
        annotations:
          summary: >-
            The workload on {{ $labels.instance }} shares its cores for
            {{ $value | humanizePercentage }} of the time that it runs.
          description: Run `specctrl-top check` there, with the export's selectors, to name the neighbours.

      - alert: SpecctrlDrift
        expr: specctrl_drifted_cpus > 0 and ignoring (ibrs) instance:specctrl_fresh:bool == 1
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: IBRS is {{ $labels.ibrs }} against the kernel's will on {{ $labels.instance }}.
          description: On slows the core; off loses a mitigation. `specctrl-top check` names the CPUs.

      - alert: SpecctrlUnknown
        expr: >
          avg_over_time(specctrl_verdict{verdict="unknown"}[10m]) > 0.5
          and ignoring (verdict) instance:specctrl_fresh:bool == 1
        for: 1h
        labels:
          severity: info
        annotations:
          summary: Whether legacy IBRS slows {{ $labels.instance }} cannot be told.
          description: Run `specctrl-top check` there to see what is missing.

      - alert: SpecctrlStale
        expr: instance:specctrl_fresh:bool == 0
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: The specctrl metrics of {{ $labels.instance }} are no longer updated.
          description: See `systemctl status specctrl-export` there.
