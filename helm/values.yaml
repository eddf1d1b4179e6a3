image:
  # Required. Build it from docker/Dockerfile.
  repository: ""
  # The chart's appVersion if empty.
  tag: ""
  pullPolicy: IfNotPresent
  pullSecrets: []

# Required. A Secret whose keys become environment variables: WEIR_ADMIN_TOKEN, WEIR_OBSERVE_TOKEN, and whatever `config` names.
secret: ""

# weir.yaml. It needs kafka.bootstrap_servers, providers, models and tasks. Write each secret as ${VARIABLE}.
# The chart sets http.host, and adds its two tokens to http.tokens.
config:
  http:
    port: 8080
  kafka:
    partitions: 12
    properties:
      num.standby.replicas: 1

# Files beside weir.yaml, such as schemas and golden cases: {name: text}.
# Put schemas here, since Helm sorts the keys of `config`, and a model writes fields in its schema's order.
files: {}

# More for every pod, such as a truststore or the file that a job submits.
volumes: []
volumeMounts: []

# The longest timeout in `config` and a minute more, unless this says otherwise.
terminationGracePeriodSeconds: null

# The stream processors. They hold the state, and serve the API and the console.
flow:
  replicas: 2
  # Threads and their buffers follow the count of processors, which would else be the node's. Raise it with the resources.
  javaOpts: -Xmx1g -XX:ActiveProcessorCount=2
  resources:
    requests: {cpu: 1500m, memory: 1536Mi}
    limits: {memory: 2Gi}
  storage:
    size: 20Gi
    className: ""

# They make the calls, and hold nothing.
executor:
  replicas: 2
  javaOpts: -Xmx1g -XX:ActiveProcessorCount=2
  resources:
    requests: {cpu: 500m, memory: 1280Mi}
    limits: {memory: 1536Mi}
  autoscaling:
    # Needs an adapter that serves weir_kafka_lag as an external metric.
    enabled: false
    # Up to one executor a partition.
    waitingJobsPerReplica: 1000
    # Of the CPU that an executor requests.
    cpuPercent: 100

nodeSelector: {}
tolerations: []

serviceMonitor:
  enabled: false
  labels: {}

networkPolicy:
  enabled: true
  # Who may reach the HTTP port. Add Prometheus and the ingress controller if they are in other namespaces.
  from:
    - podSelector: {}
  # Egress rules. With none, pods may reach anything.
  egress: []

# Each is {schedule, args}, and runs one command with the same configuration:
#   nightly: {schedule: "0 2 * * *", args: [submit, /data/reviews.csv]}
#   golden: {schedule: "0 6 * * 1", args: [eval, /etc/weir/golden.jsonl]}
cronJobs: {}
cronJobResources:
  requests: {cpu: 500m, memory: 1Gi}
  limits: {memory: 2Gi}
