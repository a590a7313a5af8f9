# SPDX-License-Identifier: GPL-2.0-only
# Alerts on what `specctrl-top export` writes. Documentation/reference/service.rst describes the series.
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
          # With a flight recording the command still explains the alert on the next morning.
          description: &explain >-
            Run `specctrl-top check
            {{- with printf "specctrl_flight_info{instance=%q}" $labels.instance | query }}
            {{ first . | label "file" }}
            --from @{{ query "time() - 1800" | first | value | printf "%.0f" }}
            --to @{{ query "time()" | first | value | printf "%.0f" }}
            {{- end }}` there for who was slowed, by what, and the fixes.

      - alert: SpecctrlAtRisk
        expr: >
          avg_over_time(specctrl_verdict{verdict="at-risk"}[10m]) >= 0.5
          and ignoring (verdict) instance:specctrl_fresh:bool == 1
        for: 1h
        labels:
          severity: info
        annotations:
          summary: Legacy IBRS can slow work on {{ $labels.instance }}.
          description: *explain

      # It needs an export with a workload. One that hardly runs is left alone, as is a whole machine.
      - alert: SpecctrlSharedCores
        expr: >
          rate(specctrl_workload_shared_min_seconds_total[10m])
          / rate(specctrl_workload_ran_max_seconds_total[10m]) >= 0.2
          and rate(specctrl_workload_ran_min_seconds_total[10m]) >= 0.05
          and instance:specctrl_fresh:bool == 1
          unless specctrl_flight_all_threads == 1
        for: 15m
        labels:
          severity: warning
        annotations:
          summary: >-
            The workload on {{ $labels.instance }} shares its cores for
            {{ $value | humanizePercentage }} of the time that it runs.
          description: &name_neighbours >-
            {{ with printf "specctrl_flight_info{instance=%q}" $labels.instance | query -}}
            Run `specctrl-top check {{ first . | label "file" }}
            --from @{{ query "time() - 1800" | first | value | printf "%.0f" }}
            --to @{{ query "time()" | first | value | printf "%.0f" }}` there
            {{- else -}}
            Run `specctrl-top check` there, with the export's selectors,
            {{- end }} to name the neighbours.

      # One stall is enough, as one may drop a packet. Choose the length that your workload minds:
      # 0.001, 0.005, 0.01, 0.05, 0.1 or 1. On a whole machine something always stalls.
      - alert: SpecctrlStalls
        expr: >
          increase(specctrl_workload_stalls_total{at_least="0.05"}[15m]) > 0
          and ignoring (at_least) instance:specctrl_fresh:bool == 1
          unless ignoring (at_least) specctrl_flight_all_threads == 1
        labels:
          severity: warning
        annotations:
          summary: >-
            The workload on {{ $labels.instance }} has stalled for {{ $labels.at_least }} s or more
            in the last 15 minutes.
          description: *name_neighbours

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

      # Narrow the first selector if only some of your machines are meant to run the service.
      - alert: SpecctrlMissing
        expr: >
          node_textfile_scrape_error
          unless on (instance) specctrl_last_success_timestamp_seconds
        for: 15m
        labels:
          severity: warning
        annotations:
          summary: "{{ $labels.instance }} has no specctrl metrics, and so records no incident."
          description: See `systemctl status specctrl-export` there.

      - alert: SpecctrlFlightLosing
        expr: >
          (specctrl_flight_recording == 0
          or increase(specctrl_flight_lost_samples_total[15m]) > 0
          or increase(specctrl_flight_vanished_total[15m]) > 0)
          and instance:specctrl_fresh:bool == 1
        labels:
          severity: warning
        annotations:
          summary: The flight recording on {{ $labels.instance }} has lost samples.
          description: See `journalctl -u specctrl-export` there for the cause, such as a full disk.

      # Only one that is full, as a new one has had no time to reach further.
      - alert: SpecctrlFlightShort
        expr: >
          time() - specctrl_flight_oldest_timestamp_seconds < 18 * 3600
          and specctrl_flight_size_bytes > 0.8 * specctrl_flight_limit_bytes
          and instance:specctrl_fresh:bool == 1
        for: 1h
        labels:
          severity: info
        annotations:
          summary: >-
            The flight recording on {{ $labels.instance }} reaches back only
            {{ $value | humanizeDuration }}.
          description: Raise --flight-size, or -i, in /etc/default/specctrl-export there.
