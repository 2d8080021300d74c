name: gemini
process:
  - exe: ["**/node", "**/nodejs", "**/bun"]
    argv:
      - "* {*/gemini,*/gemini-cli/dist/index.js,*/gemini-cli/bundle/gemini.js} ..."
      - "* -* ... {*/gemini,*/gemini-cli/dist/index.js,*/gemini-cli/bundle/gemini.js} ..."
transcripts:
  - ~/.gemini/tmp/*/chats/**/*.{json,jsonl}
shell:
  forms: [subshell]
  writes:
    - /tmp/gemini-shell-*/*
    - /tmp/shell_{pgrep,pwd}_*.tmp
moves: {GEMINI_CLI_HOME: "~"}
setup:
  - "**/.gemini/settings.json"
writes:
  - ~/.gemini/**
  - "!~/.gemini/{GEMINI.md,commands,extensions,policies,skills}{,/**}"
  - /tmp/gemini-*/**
  - /tmp/shell_{pgrep,pwd}_*.tmp
housekeeping:
  - name: program lookup
    script: [command -v git, command -v grep]
  - name: job list
    under: [wrapper]
    run: [pgrep -g 0]
  - name: search
    run: [grep -r ...]
