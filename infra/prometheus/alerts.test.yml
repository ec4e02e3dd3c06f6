# Run with: promtool test rules infra/prometheus/alerts.test.yml
rule_files: [alerts.yml]

tests:
  - name: one server down, and one that sees a read-only ledger and is behind it
    interval: 1m
    input_series:
      - { series: 'up{job="docket", instance="a"}', values: 1+0x10 }
      - { series: 'up{job="docket", instance="b"}', values: 0+0x10 }
      - { series: 'docket_ledger_read_only{instance="a", workspace="w"}', values: 1+0x10 }
      - { series: 'docket_ledger_read_only{instance="c", workspace="w"}', values: 0+0x10 }
      - { series: 'docket_clock_behind_seconds{instance="a", workspace="w"}', values: 61+0x10 }
      - { series: 'docket_clock_behind_seconds{instance="c", workspace="w"}', values: 2+0x10 }
    promql_expr_test:
      - expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 10m
        exp_samples:
          - { labels: '{alertname="DocketServerDown"}', value: 1 }
          - { labels: '{alertname="DocketLedgerReadOnly"}', value: 1 }
          - { labels: '{alertname="DocketClockBehind"}', value: 1 }

  - name: a copy that one server still keeps, and a failure that passed
    interval: 1m
    input_series:
      - { series: 'up{job="docket", instance="a"}', values: 1+0x20 }
      - { series: 'docket_kurrentdb_failing{instance="a", workspace="w"}', values: 0+0x20 }
      - { series: 'docket_kurrentdb_failing{instance="b", workspace="w"}', values: 1+0x20 }
      - { series: 'docket_failures_total{instance="b", task="kurrentdb"}', values: 0+12x20 }
      - { series: 'docket_failures_total{instance="a", task="store"}', values: 1+0x15 2+0x5 }
    promql_expr_test:
      - expr: ALERTS{alertstate="firing"}
        eval_time: 20m
        exp_samples: []

  - name: no server, with the database and KurrentDB away
    interval: 1m
    input_series:
      - { series: 'docket_kurrentdb_failing{instance="a", workspace="w"}', values: 1+0x10 }
      - { series: 'docket_failures_total{instance="a", task="store"}', values: 0+12x10 }
    promql_expr_test:
      - expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 10m
        exp_samples:
          - { labels: '{alertname="DocketAllServersDown"}', value: 1 }
          - { labels: '{alertname="DocketKurrentDbFailing"}', value: 1 }
          - { labels: '{alertname="DocketStorageFailing"}', value: 1 }
