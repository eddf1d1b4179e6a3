apiVersion: v2
name: weir
description: Dependable LLM and tool calls on Kafka Streams
type: application
version: 0.1.0
appVersion: 0.1.0
kubeVersion: ">=1.27.0-0"
