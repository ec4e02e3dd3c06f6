# The agent of ai-sdk.mjs. It cancels an order only for its owner, while it is pending, and once they have said yes.
principals:
  - { id: support, roles: [AGENT] }

grants:
  - { to: support, access: [CALL], resource: 'tool:get_order', reason: It may look orders up }
  - { to: support, access: [CALL], resource: 'tool:cancel_order', reason: It may cancel orders }
  - to: support
    effect: DENY
    access: [CALL]
    resource: tool:cancel_order
    when: '!session.has("orders", args.id) || session.get("orders", args.id).status != "pending"'
    message: Look the order up first. Only a pending order can be cancelled.
    reason: A parcel that has left cannot be called back
  - to: support
    effect: DENY
    access: [CALL]
    resource: 'tool:*'
    when: user == null || context.owner != user
    message: That is not an order of the customer who is signed in.
    reason: Customers deal only with their own orders

policy:
  record: { messages: true }
  remember:
    - { name: orders, match: ['tool:get_order', 'tool:cancel_order'], key: args.id, value: result }
  tiers:
    - { name: changes, match: ['tool:cancel_order'], confirm: true }
