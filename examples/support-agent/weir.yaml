# A support agent. `weir demo agent` runs this file against the simulator. README.md says how to get real answers.
providers:
  openai:
    dialect: openai
    base_url: ${OPENAI_BASE_URL:-https://api.openai.com/v1}
    api_key: ${OPENAI_API_KEY:-}

models:
  quality:
    provider: openai
    model: gpt-4o
    price: {input: 2.50, output: 10.00}
  cheap:
    provider: openai
    model: gpt-4o-mini
    price: {input: 0.15, output: 0.60}

tasks:
  support:
    models: [quality, cheap]
    system: >-
      You answer a shop's customers. Look in the manual before you state a policy. Where staff must act, open one
      ticket and confirm it to the customer by email. Answer in a sentence or two, with the ticket's number if there is one.
    prompt: "From {{input.company}} <{{input.email}}>: {{input.message}}"
    tools: [search_docs, create_ticket, send_email]
    memory: {model: cheap}
    retry: {max_attempts: 2, base_delay: 500ms}    # a customer is waiting, so fall back soon
    max_cost_usd: 0.50

tools:
  search_docs:
    description: Search the manual by keywords.
    parameters:
      type: object
      properties: {query: {type: string}}
      required: [query]
    http: ${SUPPORT_TOOLS_URL:-http://127.0.0.1:9000}/search_docs
    side_effects: false

  create_ticket:
    description: Open a ticket for the staff.
    parameters:
      type: object
      properties: {subject: {type: string}}
      required: [subject]
    http: ${SUPPORT_TOOLS_URL:-http://127.0.0.1:9000}/create_ticket
    approval: false
    idempotent: true                # the server opens one ticket for each Idempotency-Key
    retry: {base_delay: 500ms}

  send_email:                       # has side effects and needs approval, as every tool does by default
    description: Write to the customer.
    parameters:
      type: object
      properties: {to: {type: string}, text: {type: string}}
      required: [to, text]
    rules:
      - check: arguments.to == input.email
        message: to must be the customer's address
    http: ${SUPPORT_TOOLS_URL:-http://127.0.0.1:9000}/send_email
