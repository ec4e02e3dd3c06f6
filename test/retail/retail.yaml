# The rules of an online shop's support agent, with no copy of the shop's database.
# They are those of the retail policy in sierra-research/tau-bench (MIT), in our own words.
# README.md, beside this file, numbers them. The people, orders and products in the tests are invented.
principals:
  - { id: support, roles: [AGENT] }

grants:
  - to: support
    access: [CALL]
    resource: tool:*
    when: >
      tool in ["find_user_id_by_email", "find_user_id_by_name_zip", "get_user_details", "get_order_details",
        "get_product_details", "list_all_product_types", "calculate", "transfer_to_human_agents",
        "modify_user_address", "cancel_pending_order", "modify_pending_order_address",
        "modify_pending_order_payment", "modify_pending_order_items", "return_delivered_order_items",
        "exchange_delivered_order_items"]
    message: Support cannot do that. On a pending order, only the address, the payment and the items can change.
    reason: Rule 7

  # The conversation

  - &deny
    to: support
    effect: DENY
    access: [CALL]
    resource: tool:*
    when: context.repliesInSameTurn
    message: Either answer the customer or call a tool, never both in one turn.
    reason: Rule 6
  - <<: *deny
    resource: tool:find_user_id_*
    when: '!args.all(name, value, session.userSaid(value))'
    message: Search only with what the customer has told you. Ask for an email address, or a name and a zip code.
    reason: Rule 1
  - <<: *deny
    when: >
      !session.has("customer") && !tool.startsWith("find_user_id_") &&
      !(tool in ["calculate", "transfer_to_human_agents"])
    message: Identify the customer first, by email address or by name and zip code. A user id is not enough.
    reason: Rule 2
  - <<: *deny
    resource: tool:find_user_id_*
    when: session.has("customer")
    message: This conversation already has its customer. Anyone else must start their own.
    reason: Rule 3
  - <<: *deny
    when: has(args.user_id) && session.has("customer") && !session.has("customer", args.user_id)
    message: That profile is not this customer's.
    reason: Rule 3
  # No session can know what an id stands for before it has read it, so the harness says. An unknown order has no owner.
  - <<: *deny
    resource: tool:get_order_details
    when: context.owner != null && session.has("customer") && !session.has("customer", context.owner)
    message: That order is not this customer's.
    reason: Rule 3
  - <<: *deny
    resource: tool:get_product_details
    when: context.isItemId
    message: That is an item's id. Use the product_id beside it.
    reason: Rule 8

  # The order's status. Only this customer's orders can be looked up, so only those can be changed.

  - <<: *deny
    resource: tool:*_order*
    when: >
      tool != "get_order_details" && session.has("customer") &&
      (!session.has("orders", args.order_id) ||
        now - timestamp(session.get("read-at", args.order_id)) > duration("10m"))
    message: Look this order up first. A look-up is good for ten minutes.
    reason: Rules 3, 9, 11, 20 and 22
  - <<: *deny
    resource: tool:*_pending_order*
    when: session.get("orders", args.order_id).status.startsWith("pending (")
    message: This order's items have been changed, so it can no longer be changed or cancelled.
    reason: Rules 15 and 16
  - <<: *deny
    resource: tool:cancel_pending_order
    when: '!session.get("orders", args.order_id).status.matches(r"^pending($| \()")'
    message: Only a pending order can be cancelled.
    reason: Rule 9
  - <<: *deny
    resource: tool:modify_pending_order_*
    when: '!session.get("orders", args.order_id).status.matches(r"^pending($| \()")'
    message: Only a pending order can be changed.
    reason: Rule 11
  - <<: *deny
    resource: tool:return_delivered_order_items
    when: session.get("orders", args.order_id).status != "delivered"
    message: Only a delivered order can be returned, and not after a return or an exchange has been asked for.
    reason: Rule 20
  - <<: *deny
    resource: tool:exchange_delivered_order_items
    when: session.get("orders", args.order_id).status != "delivered"
    message: Only a delivered order can be exchanged, and not after a return or an exchange has been asked for.
    reason: Rules 15 and 22
  - <<: *deny
    resource: tool:cancel_pending_order
    when: '!(args.reason in ["no longer needed", "ordered by mistake"])'
    message: The reason must be "no longer needed" or "ordered by mistake". Ask the customer which it is.
    reason: Rule 10

  # Items

  - <<: *deny
    resource: tool:*_order_items
    when: >
      type(args.item_ids) != list || size(args.item_ids) == 0 ||
      cel.bind(ordered, session.get("orders", args.order_id).items,
        args.item_ids.exists(id,
          size(args.item_ids.filter(other, other == id)) > size(ordered.filter(item, item.item_id == id))))
    message: List one or more of this order's items, each no more often than it was ordered.
    reason: Rule 17
  - &replacements
    <<: *deny
    resource: tool:modify_pending_order_items
    when: >
      type(args.new_item_ids) != list || size(args.new_item_ids) != size(args.item_ids) ||
      args.item_ids.exists(i, id, session.get("orders", args.order_id).items.exists(old,
        old.item_id == id &&
        !(session.has("variants", old.product_id) &&
          cel.bind(variants, session.get("variants", old.product_id), cel.bind(new, args.new_item_ids[i],
            new in variants && variants[new].available && new != id)))))
    message: Look up each item's product, and replace the item with another variant of it that is available.
    reason: Rules 8 and 18
  - { <<: *replacements, resource: 'tool:exchange_delivered_order_items' }

  # Money

  - <<: *deny
    when: >
      has(args.payment_method_id) && tool != "return_delivered_order_items" && session.has("customer") &&
      (!session.has("wallet") || now - timestamp(session.get("read-at", "wallet")) > duration("10m") ||
        !(args.payment_method_id in session.get("wallet", "methods")))
    message: Look the profile up first, and use one of its payment methods. A look-up is good for ten minutes.
    reason: Rule 12
  - <<: *deny
    resource: tool:modify_pending_order_payment
    when: args.payment_method_id == session.get("orders", args.order_id).payment_history[0].payment_method_id
    message: The order was paid with that method. Ask for a different one.
    reason: Rule 13
  - <<: *deny
    resource: tool:modify_pending_order_payment
    when: >
      cel.bind(method, session.get("wallet", "methods")[args.payment_method_id],
        method.source == "gift_card" &&
        method.balance < session.get("orders", args.order_id).items.map(item, item.price).sum())
    message: That gift card does not cover the order's total. After a refund to it, look the profile up again.
    reason: Rule 14
  - &difference
    <<: *deny
    resource: tool:modify_pending_order_items
    when: >
      cel.bind(method, session.get("wallet", "methods")[args.payment_method_id],
        method.source == "gift_card" &&
        method.balance < args.item_ids.transformList(i, id,
          cel.bind(old, session.get("orders", args.order_id).items.filter(item, item.item_id == id)[0],
            session.get("variants", old.product_id)[args.new_item_ids[i]].price - old.price)).sum())
    message: That gift card does not cover the difference in price. After a refund to it, look the profile up again.
    reason: Rule 19
  - { <<: *difference, resource: 'tool:exchange_delivered_order_items' }
  - <<: *deny
    resource: tool:return_delivered_order_items
    when: >
      args.payment_method_id != session.get("orders", args.order_id).payment_history[0].payment_method_id &&
      !(session.has("wallet") && session.get("wallet", "methods").exists(id, method,
        id == args.payment_method_id && method.source == "gift_card"))
    message: Refund to the method that paid for the order, or look the profile up and use one of its gift cards.
    reason: Rule 21

policy:
  remember:
    # A search that reports its failure as a result must identify nobody.
    - { name: customer, match: ['tool:find_user_id_*'], values: 'result.startsWith("Error") ? [] : [result]' }
    - { name: wallet, match: ['tool:get_user_details'], key: '"methods"', value: result.payment_methods }
    - { name: variants, match: ['tool:get_product_details'], key: args.product_id, value: result.variants }
    # A tool that changes an order returns it too, so the memory follows the change.
    - { name: orders, match: ['tool:*_order*'], key: args.order_id, value: result }
    - name: read-at
      match: ['tool:*_order*', 'tool:get_user_details']
      key: 'has(args.order_id) ? args.order_id : "wallet"'
      value: now
    - name: calls
      match: ['tool:*']
      key: '"done"'
      value: 'session.has("calls") ? session.get("calls", "done") + 1.0 : 1.0'

  budgets:
    # Rule 5. There is room for one call until it succeeds, which opens the next bucket, or fails, which empties this one.
    - name: one-at-a-time
      match: ['tool:*']
      per: '[session.id, session.has("calls") ? session.get("calls", "done") : 0.0]'
      max: 1
      withinSeconds: 300
      counts: succeeded
      message: Another call is still open. Wait for its result.
    # Rule 15.
    - name: items-once
      match: ['tool:modify_pending_order_items', 'tool:exchange_delivered_order_items']
      per: '[tool, args.order_id]'
      max: 1
      withinSeconds: 2592000
      counts: succeeded
      message: This has already been done for this order, and can be done only once.
    # The last two let each state of an order or a gift card be acted on once, by whichever session comes first.
    # Their window outlasts a look-up, so no session can act on what another has changed since.
    - name: order-as-read
      match: ['tool:*_pending_order*', 'tool:*_delivered_order_*']
      when: >
        tool != "modify_pending_order_address" ||
        session.get("orders", args.order_id).address.exists(line, text, args[line] != text)
      per: >
        cel.bind(order, session.get("orders", args.order_id),
          [args.order_id, order.status, size(order.payment_history), order.address])
      max: 1
      withinSeconds: 900
      counts: succeeded
      message: This order has changed since you read it. Look it up again, and if it looks the same, wait 15 minutes.
    - name: gift-card-as-read
      match:
        - tool:modify_pending_order_payment
        - tool:modify_pending_order_items
        - tool:exchange_delivered_order_items
      when: >
        session.get("wallet", "methods")[args.payment_method_id].source == "gift_card" &&
        (tool == "modify_pending_order_payment" || args.item_ids.transformList(i, id,
          cel.bind(old, session.get("orders", args.order_id).items.filter(item, item.item_id == id)[0],
            session.get("variants", old.product_id)[args.new_item_ids[i]].price - old.price)).sum() > 0.0)
      per: '[args.payment_method_id, session.get("wallet", "methods")[args.payment_method_id].balance]'
      max: 1
      withinSeconds: 900
      counts: succeeded
      message: That gift card has been charged since you read its balance. Look again, and if it is the same, wait 15 minutes.

  tiers:
    # Rule 4.
    - name: changes
      match: ['tool:cancel_*', 'tool:modify_*', 'tool:return_*', 'tool:exchange_*']
      confirm: true
      reviewDeadlineSeconds: 600

tests:
  - name: a pending order is cancelled once the customer agrees, and not again
    context: &facts { repliesInSameTurn: false, owner: nora_1, isItemId: false }
    steps:
      - &hello { user: 'This is Nora Quill, of 00501. My address is nora@example.org.' }
      - &identify { call: find_user_id_by_email, args: { email: nora@example.org }, result: nora_1 }
      - &readPending
        call: get_order_details
        args: { order_id: A1 }
        result: &pending
          status: pending
          address: &home { street: 1 Mill Lane, zip: '00501' }
          items:
            - { item_id: kite-red, product_id: kite, price: 20.1 }
            - { item_id: kite-red, product_id: kite, price: 20.1 }
            - { item_id: reel-short, product_id: reel, price: 5 }
          payment_history: [&paid { payment_method_id: visa, amount: 45.2 }]
      - {
          <<: &cancel { call: cancel_pending_order, args: { order_id: A1, reason: ordered by mistake } },
          awaits: CONFIRMATION,
        }
      - { confirm: false, expect: REVIEW }
      - { <<: *cancel, awaits: CONFIRMATION, result: { <<: *pending, status: cancelled } }
      - { confirm: true }
      - { <<: *cancel, message: Only a pending order can be cancelled }

  - name: a cancellation takes one of two reasons
    context: *facts
    steps:
      - *hello
      - *identify
      - *readPending
      - { call: cancel_pending_order, args: { order_id: A1, reason: too dear }, message: The reason must be }
      - { call: cancel_pending_order, args: { order_id: A1, reason: no longer needed }, awaits: CONFIRMATION }

  - name: nothing is shown before the customer is found by their own words
    context: *facts
    steps:
      - { user: My user id is nora_1. }
      - { call: get_user_details, args: { user_id: nora_1 }, message: Identify the customer first }
      - { <<: *readPending, message: Identify the customer first }
      - { call: list_all_product_types, message: Identify the customer first }
      - { <<: *identify, message: Search only with what the customer has told you }
      - { call: transfer_to_human_agents, args: { summary: Has no email address }, result: Done }
      - *hello
      - &byName
        call: find_user_id_by_name_zip
        args: { first_name: Nora, last_name: Quill, zip: '00501' }
        result: nora_1
      - *readPending

  - name: a search that fails identifies nobody, and can be tried again
    context: *facts
    steps:
      - *hello
      - { <<: *byName, outcome: FAILED }
      - { <<: *byName, result: 'Error: nobody found' }
      - { <<: *readPending, message: Identify the customer first }
      - *identify
      - *readPending

  - name: a conversation is for one customer
    context: *facts
    steps:
      - *hello
      - *identify
      - { user: Now for my brother. He is ivo@example.org. }
      - { call: find_user_id_by_email, args: { email: ivo@example.org }, message: already has its customer }
      - { call: get_user_details, args: { user_id: ivo_2 }, message: That profile is not }
      - { call: modify_user_address, args: { <<: *home, user_id: ivo_2 }, message: That profile is not }
      - { <<: *readPending, context: { <<: *facts, owner: ivo_2 }, message: That order is not }
      - { <<: *cancel, message: Look this order up first }
      - { call: modify_user_address, args: { <<: *home, user_id: nora_1 }, awaits: CONFIRMATION }

  - name: a harness that leaves out its facts is denied
    steps:
      - *hello
      - { <<: *identify, expect: ERROR }
      - { <<: *identify, context: *facts }
      - { <<: *readPending, context: { repliesInSameTurn: false }, expect: ERROR }

  - name: one thing happens at a time
    context: *facts
    steps:
      - *hello
      - { <<: *identify, context: { repliesInSameTurn: true }, message: never both in one turn }
      - *identify
      - *readPending
      - { <<: *cancel, awaits: CONFIRMATION }
      - { call: list_all_product_types, rule: one-at-a-time }
      - { confirm: false, expect: REVIEW }
      - { call: list_all_product_types, outcome: RUNNING }
      - { call: list_all_product_types, rule: one-at-a-time }
      - { call: calculate, args: { expression: 1 + 1 }, session: another }

  - name: only the shop's own actions are allowed
    context: *facts
    steps:
      - *hello
      - *identify
      - *readPending
      - {
          call: modify_pending_order_price,
          args: { order_id: A1, price: 1 },
          message: Support cannot do that,
        }

  - name: an item's id is no product's id
    context: *facts
    steps:
      - *hello
      - *identify
      - call: get_product_details
        args: { product_id: kite-red }
        context: { <<: *facts, isItemId: true }
        message: That is an item's id
      - &readKites
        call: get_product_details
        args: { product_id: kite }
        result:
          variants:
            kite-red: { available: true, price: 20.1 }
            kite-blue: { available: true, price: 20.3 }
            kite-gold: { available: true, price: 90 }
            kite-grey: { available: false, price: 20.1 }

  - name: an order is looked up before it is changed, and lately
    context: *facts
    steps:
      - *hello
      - *identify
      - { <<: *cancel, message: Look this order up first }
      - { <<: *readPending, outcome: FAILED }
      - { <<: *cancel, message: Look this order up first }
      - *readPending
      - { wait: 11m }
      - { <<: *cancel, message: Look this order up first }
      - *readPending
      - { <<: *cancel, awaits: CONFIRMATION }

  - name: each action needs its status
    context: *facts
    steps:
      - *hello
      - *identify
      - &readProfile
        call: get_user_details
        args: { user_id: nora_1 }
        result:
          payment_methods:
            visa: { source: credit_card }
            wallet: { source: paypal }
            gift-small: { source: gift_card, balance: 0.4 }
            gift-large: { source: gift_card, balance: 45.2 }
      - *readKites
      - { <<: *readPending, result: { <<: *pending, status: processed } }
      - { <<: *cancel, message: Only a pending order can be cancelled }
      - <<:
          &move {
            call: modify_pending_order_address,
            args: { order_id: A1, street: 2 Weir Road, zip: '00501' },
          }
        message: Only a pending order can be changed
      - <<: &return
          call: return_delivered_order_items
          args: &back { order_id: A1, item_ids: [kite-red], payment_method_id: visa }
        message: Only a delivered order can be returned
      - <<: &exchange
          call: exchange_delivered_order_items
          args: &swap { <<: *back, new_item_ids: [kite-blue] }
        message: Only a delivered order can be exchanged

  - name: changing the items closes the order, unless the change fails
    context: *facts
    steps:
      - *hello
      - *identify
      - *readProfile
      - *readKites
      - *readPending
      - <<:
          &modify {
            call: modify_pending_order_items,
            args: *swap,
            result: { <<: *pending, status: pending (item modified) },
          }
        awaits: CONFIRMATION
        outcome: FAILED
      - { confirm: true }
      - { <<: *modify, awaits: CONFIRMATION }
      - { confirm: true }
      - { <<: *modify, message: can no longer be changed or cancelled }
      - { <<: *move, message: can no longer be changed or cancelled }
      - { <<: *cancel, message: can no longer be changed or cancelled }

  - name: a second session cannot act on what the first has changed
    context: *facts
    steps:
      - { <<: *hello, session: second }
      - { <<: *identify, session: second }
      - { <<: *readProfile, session: second }
      - { <<: *readKites, session: second }
      - { <<: *readPending, session: second }
      - *hello
      - *identify
      - *readProfile
      - *readKites
      - *readPending
      - { <<: *modify, awaits: CONFIRMATION }
      - { <<: *cancel, session: second, rule: order-as-read }
      - { confirm: true }
      - { <<: *modify, session: second, rule: items-once }
      - { <<: *move, session: second, rule: order-as-read }
      - { wait: 16m }
      - { <<: *move, session: second, message: Look this order up first }

  - name: an order can be moved and then changed again
    context: *facts
    steps:
      - *hello
      - *identify
      - *readPending
      - { <<: *move, args: { <<: *home, order_id: A1 }, awaits: CONFIRMATION, result: *pending }
      - { confirm: true }
      - <<: *move
        awaits: CONFIRMATION
        result: { <<: *pending, address: { street: 2 Weir Road, zip: '00501' } }
      - { confirm: true }
      - { <<: *cancel, awaits: CONFIRMATION }

  - name: a new payment method is the customer's, is another one, and covers the total
    context: *facts
    steps:
      - *hello
      - *identify
      - *readPending
      - <<: &pay { call: modify_pending_order_payment, args: { order_id: A1, payment_method_id: gift-large } }
        message: Look the profile up first
      - *readProfile
      - { <<: *pay, args: { order_id: A1, payment_method_id: amex }, message: one of its payment methods }
      - { <<: *pay, args: { order_id: A1, payment_method_id: [wallet, gift-small] }, expect: ERROR }
      - { <<: *pay, args: { order_id: A1, payment_method_id: visa }, message: Ask for a different one }
      - {
          <<: *pay,
          args: { order_id: A1, payment_method_id: gift-small },
          message: does not cover the order's total,
        }
      - { <<: *pay, awaits: CONFIRMATION }

  - name: a gift card's balance is read again once it has been charged
    context: *facts
    steps:
      - *hello
      - *identify
      - *readProfile
      - *readKites
      - *readPending
      - { <<: *readPending, args: { order_id: A2 } }
      - { <<: *pay, awaits: CONFIRMATION, result: { <<: *pending, payment_history: [*paid, {}, {}] } }
      - { confirm: true }
      - {
          <<: *modify,
          args: &fromCard { <<: *swap, order_id: A2, payment_method_id: gift-large },
          rule: gift-card-as-read,
        }
      - { <<: *readProfile, result: { payment_methods: { gift-large: { source: gift_card, balance: 0 } } } }
      - { <<: *modify, args: *fromCard, message: does not cover the difference }

  - name: an item is replaced by another available variant of its product
    context: *facts
    steps:
      - *hello
      - *identify
      - *readProfile
      - *readPending
      - { <<: *modify, message: &variant another variant of it that is available }
      - *readKites
      - {
          <<: *readKites,
          args: { product_id: reel },
          result: { variants: { reel-long: { available: true, price: 6 } } },
        }
      - { <<: *modify, args: { <<: *swap, new_item_ids: [kite-red] }, message: *variant }
      - { <<: *modify, args: { <<: *swap, new_item_ids: [kite-grey] }, message: *variant }
      - { <<: *modify, args: { <<: *swap, new_item_ids: [reel-long] }, message: *variant }
      - { <<: *modify, args: { <<: *swap, new_item_ids: [kite] }, message: *variant }
      - { <<: *modify, args: { <<: *swap, new_item_ids: [kite-blue, kite-blue] }, message: *variant }
      - <<: *modify
        args: { <<: *swap, item_ids: [kite-red, reel-short], new_item_ids: [reel-long, kite-blue] }
        message: *variant
      - <<: *modify
        args: { <<: *swap, item_ids: [kite-red, reel-short], new_item_ids: [kite-blue, reel-long] }
        awaits: CONFIRMATION

  - name: an exchange follows the same rules, to the cent, and happens once
    context: *facts
    steps:
      - *hello
      - *identify
      - *readProfile
      - *readKites
      - &readDelivered { <<: *readPending, result: { <<: *pending, status: delivered } }
      - { <<: *exchange, args: { <<: *swap, new_item_ids: [kite-grey] }, message: *variant }
      - <<: *exchange
        args: { <<: *swap, new_item_ids: [kite-gold], payment_method_id: gift-small }
        message: does not cover the difference
      - <<: *exchange
        args:
          {
            order_id: A1,
            item_ids: [kite-red, kite-red],
            new_item_ids: [kite-blue, kite-blue],
            payment_method_id: gift-small,
          }
        awaits: CONFIRMATION
        result: { <<: *pending, status: exchange requested }
      - { confirm: true }
      - { <<: *exchange, message: Only a delivered order can be exchanged }
      - { <<: *return, message: Only a delivered order can be returned }

  - name: an item is listed no more often than it was ordered
    context: *facts
    steps:
      - *hello
      - *identify
      - *readDelivered
      - { <<: *return, args: { <<: *back, item_ids: [] }, message: &listed no more often than it was ordered }
      - { <<: *return, args: { <<: *back, item_ids: kite-red }, message: *listed }
      - { <<: *return, args: { <<: *back, item_ids: [kite-blue] }, message: *listed }
      - { <<: *return, args: { <<: *back, item_ids: [reel-short, reel-short] }, message: *listed }
      - { <<: *return, args: { <<: *back, item_ids: [kite-red, kite-red] }, awaits: CONFIRMATION }

  - name: a refund goes to the method that paid, or to one of the customer's gift cards
    context: *facts
    steps:
      - *hello
      - *identify
      - *readDelivered
      - {
          <<: *return,
          args: &toCard { <<: *back, payment_method_id: gift-small },
          message: &refund Refund to the method that paid,
        }
      - *readProfile
      - { <<: *return, args: { <<: *back, payment_method_id: wallet }, message: *refund }
      - { <<: *return, args: { <<: *back, payment_method_id: gift-of-a-friend }, message: *refund }
      - { <<: *return, args: *toCard, awaits: CONFIRMATION }
