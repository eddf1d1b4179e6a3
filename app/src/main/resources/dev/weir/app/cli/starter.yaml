# Every key is described in docs/configuration.md. `weir check` validates this file.
providers:
  openai:
    dialect: openai                 # or anthropic, gemini
    base_url: ${OPENAI_BASE_URL:-https://api.openai.com/v1}
    api_key: ${OPENAI_API_KEY:-}

models:
  small:
    provider: openai
    model: gpt-4o-mini
    price: {input: 0.15, output: 0.60}   # USD per million tokens; look up today's

tasks:
  ticket:
    models: [small]                 # add a second model to fall back to
    system: You sort customer messages.
    prompt: "{{input}}"
    schema:
      type: object
      properties:
        topic: {type: string, enum: [billing, delivery, technical, other]}
        summary: {type: string}
      required: [topic, summary]
      additionalProperties: false
    rules:
      - check: size(output.summary) <= 200
        message: summary must have at most 200 characters
