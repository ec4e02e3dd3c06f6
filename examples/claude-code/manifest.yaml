# Claude Code, in shadow mode: its calls are decided for the record, and all of them still run.
# To enforce the rules, change the mode to ENFORCE and apply this file again.
principals:
  - { id: claude, roles: [AGENT], mode: SHADOW }

# It may use any tool, but for what the pack denies, such as a forced push or reading .docket/admin.key.
packs:
  - { use: coding-agent, to: claude }
