# promtool test rules monitoring/prometheus-rules.test.yaml
rule_files: [prometheus-rules.yaml]
evaluation_interval: 1m
tests:
  - interval: 1m
    input_series:
      - series: 'up{job="weir", instance="a"}'
        values: 1x10 0x10
      - series: 'up{job="other", instance="b"}'
        values: 0x21
    alert_rule_test:
      - {alertname: WeirDown, eval_time: 10m, exp_alerts: []}
      - alertname: WeirDown
        eval_time: 15m
        exp_alerts:
          - exp_labels: {severity: critical, job: weir, instance: a}
            exp_annotations: {summary: "Instance a does not answer scrapes."}

  - interval: 1m
    input_series:
      - series: 'weir_source_up{job="weir", instance="a", source="ledger"}'
        values: 0 1x9 0x10
    alert_rule_test:
      - {alertname: WeirSourceAway, eval_time: 1m, exp_alerts: []}
      - alertname: WeirSourceAway
        eval_time: 15m
        exp_alerts:
          - exp_labels: {severity: critical, job: weir, instance: a, source: ledger}
            exp_annotations: {summary: "Instance a cannot read ledger."}

  - interval: 1m
    input_series:
      - series: 'weir_kafka_lag{job="weir", group="weir", topic="weir.requests"}'
        values: 90000-1000x20 70000+1000x30
    alert_rule_test:
      - {alertname: WeirLagGrowing, eval_time: 20m, exp_alerts: []}
      - alertname: WeirLagGrowing
        eval_time: 45m
        exp_alerts:
          - exp_labels: {severity: warning, job: weir, group: weir, topic: weir.requests}
            exp_annotations: {summary: "Group weir is not catching up with weir.requests."}

  - interval: 1m
    input_series:
      - series: 'weir_waiting_requests{job="weir", instance="a", model="m"}'
        values: 600x40
      - series: 'weir_waiting_requests{job="weir", instance="b", model="m"}'
        values: 0x20 600x20
    alert_rule_test:
      - {alertname: WeirRequestsWaiting, eval_time: 20m, exp_alerts: []}
      - alertname: WeirRequestsWaiting
        eval_time: 40m
        exp_alerts:
          - exp_labels: {severity: warning, job: weir, model: m}
            exp_annotations: {summary: "Over 1,000 requests wait for m."}

  - interval: 1m
    input_series:
      - series: 'weir_circuit_state{job="weir", model="m"}'
        values: 2 2 0x8 2 1 2 2 1 2 2 2
    alert_rule_test:
      - {alertname: WeirCircuitOpen, eval_time: 8m, exp_alerts: []}
      - alertname: WeirCircuitOpen
        eval_time: 17m
        exp_alerts:
          - exp_labels: {severity: warning, job: weir, model: m}
            exp_annotations: {summary: "The circuit of m is open."}

  - interval: 1m
    input_series:
      - series: 'weir_results_total{job="weir", task="t", status="success", reason="none"}'
        values: 0+100x40
      - series: 'weir_results_total{job="weir", task="t", status="failed", reason="timeout"}'
        values: 0+1x20 40+20x19
      - series: 'weir_results_total{job="weir", task="t", status="failed", reason="cancelled"}'
        values: 0+20x40
      - series: 'weir_results_total{job="weir", task="rare", status="failed", reason="timeout"}'
        values: 0+1x40
    alert_rule_test:
      - {alertname: WeirFailureRate, eval_time: 20m, exp_alerts: []}
      - alertname: WeirFailureRate
        eval_time: 40m
        exp_alerts:
          - exp_labels: {severity: critical, job: weir, task: t}
            exp_annotations: {summary: "Over 5% of the requests of t fail."}

  - interval: 1m
    input_series:
      - series: 'weir_results_total{job="weir", task="t", status="success", reason="none"}'
        values: 0+100x40
      - series: 'weir_fallbacks_total{job="weir", task="t"}'
        values: 0+5x20 130+30x19
    alert_rule_test:
      - {alertname: WeirFallbackRate, eval_time: 20m, exp_alerts: []}
      - alertname: WeirFallbackRate
        eval_time: 40m
        exp_alerts:
          - exp_labels: {severity: warning, job: weir, task: t}
            exp_annotations: {summary: "Over 10% of the requests of t fall back."}

  - interval: 1m
    input_series:
      - series: 'weir_open_cases{job="weir", instance="a", kind="review"}'
        values: 60x70 150x70
      - series: 'weir_open_cases{job="weir", instance="b", kind="review"}'
        values: 60x70 150x70
    alert_rule_test:
      - {alertname: WeirCasesPilingUp, eval_time: 70m, exp_alerts: []}
      - alertname: WeirCasesPilingUp
        eval_time: 140m
        exp_alerts:
          - exp_labels: {severity: warning, job: weir}
            exp_annotations: {summary: "Over 100 cases wait for a person."}

  - interval: 1m
    input_series:
      - series: 'weir_dead_letters{job="weir"}'
        values: 500x70 500+20x20
    alert_rule_test:
      - {alertname: WeirDeadLettersGrowing, eval_time: 70m, exp_alerts: []}
      - alertname: WeirDeadLettersGrowing
        eval_time: 90m
        exp_alerts:
          - exp_labels: {severity: warning, job: weir}
            exp_annotations: {summary: "The DLQ has grown by over 100 in an hour."}

  - interval: 1m
    input_series:
      - series: 'weir_ledger_lag{job="weir", instance="a", topic="weir.events"}'
        values: 100x15 90000x15
    alert_rule_test:
      - {alertname: WeirLedgerBehind, eval_time: 15m, exp_alerts: []}
      - alertname: WeirLedgerBehind
        eval_time: 30m
        exp_alerts:
          - exp_labels: {severity: warning, job: weir, instance: a}
            exp_annotations: {summary: "The ledger of a is far behind."}

  - interval: 1m
    input_series:
      - series: 'jvm_gc_pause_seconds_sum{job="weir", instance="a"}'
        values: 0+1x20 50+30x19
    alert_rule_test:
      - {alertname: WeirGcBusy, eval_time: 20m, exp_alerts: []}
      - alertname: WeirGcBusy
        eval_time: 40m
        exp_alerts:
          - exp_labels: {severity: warning, job: weir, instance: a}
            exp_annotations: {summary: "Instance a spends over a quarter of its time collecting garbage."}
