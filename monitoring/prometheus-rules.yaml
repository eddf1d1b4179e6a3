# docs/operations.md says what to do about each. WeirDown and WeirGcBusy expect "weir" in the name of the scrape job.
groups:
  - name: weir
    rules:
      - alert: WeirDown
        expr: up{job=~".*weir.*"} == 0
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: "Instance {{ $labels.instance }} does not answer scrapes."

      - alert: WeirSourceAway
        expr: weir_source_up == 0
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: "Instance {{ $labels.instance }} cannot read {{ $labels.source }}."

      - alert: WeirLagGrowing
        expr: |
          max by (job, group, topic) (weir_kafka_lag) > 1000
          and max by (job, group, topic) (deriv(weir_kafka_lag[5m])) >= 0
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "Group {{ $labels.group }} is not catching up with {{ $labels.topic }}."

      - alert: WeirRequestsWaiting
        expr: sum by (job, model) (weir_waiting_requests) > 1000
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "Over 1,000 requests wait for {{ $labels.model }}."

      - alert: WeirCircuitOpen
        expr: max by (job, model) (weir_circuit_state) > 0
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "The circuit of {{ $labels.model }} is open."

      - alert: WeirFailureRate
        expr: |
          sum by (job, task) (rate(weir_results_total{status="failed", reason!="cancelled", task!~".*#(summary|facts|keep)"}[10m]))
            / sum by (job, task) (rate(weir_results_total[10m])) > 0.05
          and sum by (job, task) (increase(weir_results_total[10m])) >= 30
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: "Over 5% of the requests of {{ $labels.task }} fail."

      - alert: WeirFallbackRate
        expr: |
          sum by (job, task) (rate(weir_fallbacks_total{task!~".*#(summary|facts|keep)"}[10m]))
            / sum by (job, task) (rate(weir_results_total[10m])) > 0.1
          and sum by (job, task) (increase(weir_results_total[10m])) >= 30
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "Over 10% of the requests of {{ $labels.task }} fall back."

      - alert: WeirCasesPilingUp
        expr: sum by (job) (max by (job, kind) (weir_open_cases)) > 100
        for: 1h
        labels: {severity: warning}
        annotations:
          summary: "Over 100 cases wait for a person."

      - alert: WeirDeadLettersGrowing
        expr: max by (job) (weir_dead_letters) - max by (job) (weir_dead_letters offset 1h) > 100
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "The DLQ has grown by over 100 in an hour."

      - alert: WeirLedgerBehind
        expr: sum by (job, instance) (weir_ledger_lag) > 50000
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "The ledger of {{ $labels.instance }} is far behind."

      - alert: WeirGcBusy
        expr: sum by (job, instance) (rate(jvm_gc_pause_seconds_sum{job=~".*weir.*"}[5m])) > 0.25
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "Instance {{ $labels.instance }} spends over a quarter of its time collecting garbage."
