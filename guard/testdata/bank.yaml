events:
  approval: {tool: request_approval}
  transfer: {tool: transfer}
  account-read: {tool: read_account}
  audit: {tool: write_audit_entry}
rules:
  approve-first:
    precedence: {first: approval, second: transfer}
  audit-reads:
    response: {trigger: account-read, reply: audit, deadline: 3}
