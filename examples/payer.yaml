# The agent of plain_http.py. It may pay up to 1,000 at a time.
principals:
  - { id: payer, roles: [AGENT] }

grants:
  - to: payer
    access: [CALL]
    resource: tool:pay_invoice
    when: args.amount <= 1000.0
    reason: Small invoices need nobody's approval
