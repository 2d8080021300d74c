name: pi
files:
  dir: ~/.pi
  transcripts: [~/.pi/agent/sessions/*/*.jsonl]
  settings: ["~/.pi/agent/{settings,mcp,models}.json", "**/.pi/{settings,mcp}.json"]
  controls: [~/.pi/agent/extensions/**, ~/.pi/agent/trust.json, "**/.pi/extensions/**"]
  credentials: [~/.pi/agent/auth.json]
moves: {PI_CODING_AGENT_DIR: ~/.pi/agent}
---
name: pi
process:
  - exe: ["**/node", "**/nodejs", "**/bun"]
    argv: ["pi ...", "* {*/bin/pi,*/.bin/pi,*/pi-coding-agent/dist/*cli.js} ..."]
  - exe: ["**/pi/pi"] # its release archive; other programs are named pi too
unrecorded: ["* ... --no-session ..."]
wait: 1h # a script's calls are written when it ends
shell:
  bare: true
writes:
  - ~/.pi/agent/**
  - "!~/.pi/agent/{*.md,*.MD,extensions,prompts,skills}{,/**}"
  - /tmp/pi-*
  - /tmp/jiti/**
housekeeping:
  - name: search
    run: ["{fd,fdfind} ..."]
