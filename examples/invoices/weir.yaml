# Invoice extraction. `weir demo` runs this file against the simulator. For real answers:
#   OPENAI_API_KEY=... ./weir run examples/invoices/invoices.jsonl -c examples/invoices/weir.yaml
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
    timeout: 12s                    # leaves time to fall back within the deadline
  cheap:
    provider: openai
    model: gpt-4o-mini
    price: {input: 0.15, output: 0.60}
    timeout: 12s

tasks:
  invoice:
    models: [quality, cheap]
    system: You extract invoices. Copy every value from the document, and write dates as YYYY-MM-DD.
    prompt: "{{input}}"
    schema: invoice.schema.json
    rules:
      - check: abs(sum(output.line_items.map(item, item.amount)) - output.total) <= 0.02
        message: the amounts of line_items must add up to total, within 0.02
      - check: appears_in(output.invoice_number, input)
        message: invoice_number must appear in the document
      - check: '!output.line_items.exists(item, item.description.matches("([0-9][ -]?){15}[0-9]"))'
        message: a description must not hold a card number
    review_when: output.total > 50000
    critic:
      model: cheap
      instructions: The vendor is who issued the invoice, not who is billed.
    max_latency_ms: 30000
