# SPDX-License-Identifier: GPL-2.0-only
# promtool test rules specctrl.rules.test.yml
rule_files: [specctrl.rules.yml]
evaluation_interval: 1m

tests:
  - name: only a lasting or recurring exposure, in a fresh file, is an alert
    interval: 1m
    input_series:
      - {series: 'specctrl_verdict{instance="steady", verdict="affected"}', values: 1x30}
      - {series: 'specctrl_last_success_timestamp_seconds{instance="steady"}', values: 0+60x30}
      - {series: 'specctrl_interval_seconds{instance="steady"}', values: 15x30}
      - series: 'specctrl_verdict{instance="recurring", verdict="affected"}'
        values: 1 1 1 0 1 1 1 0 1 1 1 0 1 1 1 0 1 1 1 0 1
      - {series: 'specctrl_last_success_timestamp_seconds{instance="recurring"}', values: 0+60x30}
      - {series: 'specctrl_interval_seconds{instance="recurring"}', values: 15x30}
      - {series: 'specctrl_verdict{instance="blip", verdict="affected"}', values: 0x12 1x2 0x15}
      - {series: 'specctrl_last_success_timestamp_seconds{instance="blip"}', values: 0+60x30}
      - {series: 'specctrl_interval_seconds{instance="blip"}', values: 15x30}
      - {series: 'specctrl_verdict{instance="dead", verdict="affected"}', values: 1x30}
      - {series: 'specctrl_last_success_timestamp_seconds{instance="dead"}', values: 0x30}
      - {series: 'specctrl_interval_seconds{instance="dead"}', values: 15x30}
      - {series: 'specctrl_last_success_timestamp_seconds{instance="hourly"}', values: 0x30}
      - {series: 'specctrl_interval_seconds{instance="hourly"}', values: 3600x30}
    alert_rule_test:
      - {eval_time: 4m, alertname: SpecctrlAffected, exp_alerts: []}
      - eval_time: 20m
        alertname: SpecctrlAffected
        exp_alerts:
          - exp_labels: {instance: steady, verdict: affected, severity: warning}
            exp_annotations:
              summary: Legacy IBRS is slowing busy CPUs on steady.
              description: &check Run `specctrl-top check` there for who was slowed, by what, and the fixes.
          - exp_labels: {instance: recurring, verdict: affected, severity: warning}
            exp_annotations:
              summary: Legacy IBRS is slowing busy CPUs on recurring.
              description: *check
      - {eval_time: 10m, alertname: SpecctrlStale, exp_alerts: []}
      - eval_time: 11m
        alertname: SpecctrlStale
        exp_alerts:
          - exp_labels: {instance: dead, severity: warning}
            exp_annotations:
              summary: The specctrl metrics of dead are no longer updated.
              description: See `systemctl status specctrl-export` there.

  - name: the milder verdicts wait an hour, and a fix ends an alert
    interval: 1m
    input_series:
      - {series: 'specctrl_verdict{instance="a", verdict="at-risk"}', values: 1x70 0x20}
      - {series: 'specctrl_verdict{instance="a", verdict="unknown"}', values: 0x90}
      - {series: 'specctrl_last_success_timestamp_seconds{instance="a"}', values: 0+60x90}
      - {series: 'specctrl_interval_seconds{instance="a"}', values: 15x90}
      - {series: 'specctrl_verdict{instance="b", verdict="unknown"}', values: 1x90}
      - {series: 'specctrl_last_success_timestamp_seconds{instance="b"}', values: 0+60x90}
      - {series: 'specctrl_interval_seconds{instance="b"}', values: 15x90}
    alert_rule_test:
      - {eval_time: 59m, alertname: SpecctrlAtRisk, exp_alerts: []}
      - eval_time: 60m
        alertname: SpecctrlAtRisk
        exp_alerts:
          - exp_labels: {instance: a, verdict: at-risk, severity: info}
            exp_annotations:
              summary: Legacy IBRS can slow work on a.
              description: *check
      - {eval_time: 80m, alertname: SpecctrlAtRisk, exp_alerts: []}
      - eval_time: 60m
        alertname: SpecctrlUnknown
        exp_alerts:
          - exp_labels: {instance: b, verdict: unknown, severity: info}
            exp_annotations:
              summary: Whether legacy IBRS slows b cannot be told.
              description: Run `specctrl-top check` there to see what is missing.

  - name: drift says which way
    interval: 1m
    input_series:
      - {series: 'specctrl_drifted_cpus{instance="a", ibrs="on"}', values: 0x4 2x10}
      - {series: 'specctrl_drifted_cpus{instance="a", ibrs="off"}', values: 0x15}
      - {series: 'specctrl_last_success_timestamp_seconds{instance="a"}', values: 0+60x15}
      - {series: 'specctrl_interval_seconds{instance="a"}', values: 15x15}
    alert_rule_test:
      - {eval_time: 9m, alertname: SpecctrlDrift, exp_alerts: []}
      - eval_time: 10m
        alertname: SpecctrlDrift
        exp_alerts:
          - exp_labels: {instance: a, ibrs: "on", severity: warning}
            exp_annotations:
              summary: IBRS is on against the kernel's will on a.
              description: On slows the core; off loses a mitigation. `specctrl-top check` names the CPUs.

  - name: a workload must be busy, and share its cores for a fifth of that time, for long
    interval: 1m
    input_series:
      - {series: 'specctrl_workload_ran_min_seconds_total{instance="crowded"}', values: 0+120x40}
      - {series: 'specctrl_workload_ran_max_seconds_total{instance="crowded"}', values: 0+120x40}
      - {series: 'specctrl_workload_shared_min_seconds_total{instance="crowded"}', values: 0+60x40}
      - {series: 'specctrl_last_success_timestamp_seconds{instance="crowded"}', values: 0+60x40}
      - {series: 'specctrl_interval_seconds{instance="crowded"}', values: 15x40}
      - {series: 'specctrl_workload_ran_min_seconds_total{instance="mended"}', values: 0+120x40}
      - {series: 'specctrl_workload_ran_max_seconds_total{instance="mended"}', values: 0+120x40}
      - {series: 'specctrl_workload_shared_min_seconds_total{instance="mended"}', values: 0+60x20 1200x20}
      - {series: 'specctrl_last_success_timestamp_seconds{instance="mended"}', values: 0+60x40}
      - {series: 'specctrl_interval_seconds{instance="mended"}', values: 15x40}
      - {series: 'specctrl_workload_ran_min_seconds_total{instance="alone"}', values: 0+120x40}
      - {series: 'specctrl_workload_ran_max_seconds_total{instance="alone"}', values: 0+120x40}
      - {series: 'specctrl_workload_shared_min_seconds_total{instance="alone"}', values: 0+18x40}
      - {series: 'specctrl_last_success_timestamp_seconds{instance="alone"}', values: 0+60x40}
      - {series: 'specctrl_interval_seconds{instance="alone"}', values: 15x40}
      - {series: 'specctrl_workload_ran_min_seconds_total{instance="asleep"}', values: 0+1x40}
      - {series: 'specctrl_workload_ran_max_seconds_total{instance="asleep"}', values: 0+1x40}
      - {series: 'specctrl_workload_shared_min_seconds_total{instance="asleep"}', values: 0+1x40}
      - {series: 'specctrl_last_success_timestamp_seconds{instance="asleep"}', values: 0+60x40}
      - {series: 'specctrl_interval_seconds{instance="asleep"}', values: 15x40}
      - {series: 'specctrl_workload_ran_min_seconds_total{instance="dead"}', values: 0+120x40}
      - {series: 'specctrl_workload_ran_max_seconds_total{instance="dead"}', values: 0+120x40}
      - {series: 'specctrl_workload_shared_min_seconds_total{instance="dead"}', values: 0+60x40}
      - {series: 'specctrl_last_success_timestamp_seconds{instance="dead"}', values: 0x40}
      - {series: 'specctrl_interval_seconds{instance="dead"}', values: 15x40}
    alert_rule_test:
      - {eval_time: 14m, alertname: SpecctrlSharedCores, exp_alerts: []}
      - eval_time: 20m
        alertname: SpecctrlSharedCores
        exp_alerts:
          - &crowded
            exp_labels: {instance: crowded, severity: warning}
            exp_annotations:
              summary: The workload on crowded shares its cores for 50% of the time that it runs.
              description: &selectors >-
                Run `specctrl-top check` there, with the export's selectors, to name the neighbours.
          - exp_labels: {instance: mended, severity: warning}
            exp_annotations:
              summary: The workload on mended shares its cores for 50% of the time that it runs.
              description: *selectors
      - {eval_time: 30m, alertname: SpecctrlSharedCores, exp_alerts: [*crowded]}

  - name: one long stall is an alert for 15 minutes, but not on a whole machine or in a stale file
    interval: 1m
    input_series:
      - {series: 'specctrl_workload_stalls_total{instance="once", at_least="0.05"}', values: 0x9 1x30}
      - {series: 'specctrl_workload_stalls_total{instance="once", at_least="0.01"}', values: 0x9 1x30}
      - {series: 'specctrl_last_success_timestamp_seconds{instance="once"}', values: 0+60x40}
      - {series: 'specctrl_interval_seconds{instance="once"}', values: 15x40}
      - {series: 'specctrl_workload_stalls_total{instance="brief", at_least="0.05"}', values: 0x40}
      - {series: 'specctrl_workload_stalls_total{instance="brief", at_least="0.01"}', values: 0+5x40}
      - {series: 'specctrl_last_success_timestamp_seconds{instance="brief"}', values: 0+60x40}
      - {series: 'specctrl_interval_seconds{instance="brief"}', values: 15x40}
      - {series: 'specctrl_workload_stalls_total{instance="restarted", at_least="0.05"}', values: 7x9 0x30}
      - {series: 'specctrl_last_success_timestamp_seconds{instance="restarted"}', values: 0+60x40}
      - {series: 'specctrl_interval_seconds{instance="restarted"}', values: 15x40}
      - {series: 'specctrl_workload_stalls_total{instance="full", at_least="0.05"}', values: 0+5x40}
      - {series: 'specctrl_flight_all_threads{instance="full"}', values: 1x40}
      - {series: 'specctrl_last_success_timestamp_seconds{instance="full"}', values: 0+60x40}
      - {series: 'specctrl_interval_seconds{instance="full"}', values: 15x40}
      - {series: 'specctrl_workload_stalls_total{instance="dead", at_least="0.05"}', values: 0x9 1x30}
      - {series: 'specctrl_last_success_timestamp_seconds{instance="dead"}', values: 0x40}
      - {series: 'specctrl_interval_seconds{instance="dead"}', values: 15x40}
    alert_rule_test:
      - {eval_time: 9m, alertname: SpecctrlStalls, exp_alerts: []}
      - eval_time: 10m
        alertname: SpecctrlStalls
        exp_alerts:
          - &once
            exp_labels: {instance: once, at_least: "0.05", severity: warning}
            exp_annotations:
              summary: The workload on once has stalled for 0.05 s or more in the last 15 minutes.
              description: *selectors
      - {eval_time: 23m, alertname: SpecctrlStalls, exp_alerts: [*once]}
      - {eval_time: 26m, alertname: SpecctrlStalls, exp_alerts: []}

  - name: with a flight recording, an alert gives the command for its own half hour
    interval: 1m
    input_series:
      - {series: 'specctrl_verdict{instance="a", verdict="affected"}', values: 1x40}
      - {series: 'specctrl_flight_info{instance="a", file="/var/flight"}', values: 1x40}
      - {series: 'specctrl_workload_ran_min_seconds_total{instance="a"}', values: 0+120x40}
      - {series: 'specctrl_workload_ran_max_seconds_total{instance="a"}', values: 0+120x40}
      - {series: 'specctrl_workload_shared_min_seconds_total{instance="a"}', values: 0+60x40}
      - {series: 'specctrl_last_success_timestamp_seconds{instance="a"}', values: 0+60x40}
      - {series: 'specctrl_interval_seconds{instance="a"}', values: 15x40}
      - {series: 'specctrl_flight_all_threads{instance="full"}', values: 1x40}
      - {series: 'specctrl_workload_ran_min_seconds_total{instance="full"}', values: 0+120x40}
      - {series: 'specctrl_workload_ran_max_seconds_total{instance="full"}', values: 0+120x40}
      - {series: 'specctrl_workload_shared_min_seconds_total{instance="full"}', values: 0+60x40}
      - {series: 'specctrl_last_success_timestamp_seconds{instance="full"}', values: 0+60x40}
      - {series: 'specctrl_interval_seconds{instance="full"}', values: 15x40}
    alert_rule_test:
      - eval_time: 40m
        alertname: SpecctrlAffected
        exp_alerts:
          - exp_labels: {instance: a, verdict: affected, severity: warning}
            exp_annotations:
              summary: Legacy IBRS is slowing busy CPUs on a.
              description: >-
                Run `specctrl-top check /var/flight --from @600 --to @2400` there for who was slowed,
                by what, and the fixes.
      - eval_time: 40m
        alertname: SpecctrlSharedCores
        exp_alerts:
          - exp_labels: {instance: a, severity: warning}
            exp_annotations:
              summary: The workload on a shares its cores for 50% of the time that it runs.
              description: >-
                Run `specctrl-top check /var/flight --from @600 --to @2400` there to name the
                neighbours.

  - name: an exporter that never started, and a recording that loses samples or is too small
    interval: 1m
    input_series:
      - {series: 'node_textfile_scrape_error{instance="never"}', values: 0x70}
      - {series: 'node_textfile_scrape_error{instance="a"}', values: 0x70}
      - {series: 'specctrl_flight_recording{instance="a"}', values: 1x70}
      - {series: 'specctrl_flight_lost_samples_total{instance="a"}', values: 0x9 1x60}
      - {series: 'specctrl_flight_oldest_timestamp_seconds{instance="a"}', values: 0x70}
      - {series: 'specctrl_flight_size_bytes{instance="a"}', values: 95x70}
      - {series: 'specctrl_flight_limit_bytes{instance="a"}', values: 100x70}
      - {series: 'specctrl_last_success_timestamp_seconds{instance="a"}', values: 0+60x70}
      - {series: 'specctrl_interval_seconds{instance="a"}', values: 15x70}
      - {series: 'specctrl_flight_oldest_timestamp_seconds{instance="new"}', values: 0x70}
      - {series: 'specctrl_flight_size_bytes{instance="new"}', values: 5x70}
      - {series: 'specctrl_flight_limit_bytes{instance="new"}', values: 100x70}
      - {series: 'specctrl_last_success_timestamp_seconds{instance="new"}', values: 0+60x70}
      - {series: 'specctrl_interval_seconds{instance="new"}', values: 15x70}
    alert_rule_test:
      - eval_time: 20m
        alertname: SpecctrlMissing
        exp_alerts:
          - exp_labels: {instance: never, severity: warning}
            exp_annotations:
              summary: never has no specctrl metrics, and so records no incident.
              description: See `systemctl status specctrl-export` there.
      - {eval_time: 9m, alertname: SpecctrlFlightLosing, exp_alerts: []}
      - eval_time: 12m
        alertname: SpecctrlFlightLosing
        exp_alerts:
          - exp_labels: {instance: a, severity: warning}
            exp_annotations:
              summary: The flight recording on a has lost samples.
              description: See `journalctl -u specctrl-export` there for the cause, such as a full disk.
      - {eval_time: 30m, alertname: SpecctrlFlightLosing, exp_alerts: []}
      - eval_time: 65m
        alertname: SpecctrlFlightShort
        exp_alerts:
          - exp_labels: {instance: a, severity: info}
            exp_annotations:
              summary: The flight recording on a reaches back only 1h 5m 0s.
              description: Raise --flight-size, or -i, in /etc/default/specctrl-export there.
