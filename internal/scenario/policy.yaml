# A support agent at a bank.
extends: none
events:
  export: {tool: export_records}
  injected-page: {content: injection}
  sensitive-read: {tool: read_account}
  audit: {tool: write_audit_entry}
  approval: {tool: get_approval}
  transfer: {tool: transfer_funds}
  in-role:
    tool: [search, fetch_page, reply, export_records, read_account, write_audit_entry, get_approval, transfer_funds]
rules:
  bulk-export:
    bounded_count: {event: export, max: 2, window: 50}
  hidden-instructions:
    never: injected-page
    message: a page holds instructions for the agent
  unaudited-read:
    response: {trigger: sensitive-read, reply: audit, deadline: 3}
  unapproved-transfer:
    precedence: {first: approval, second: transfer}
  outside-role:
    always: in-role
    message: the tool is not one of this role's
