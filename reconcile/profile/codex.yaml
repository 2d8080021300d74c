name: codex
process:
  - exe: ["**/codex", "**/codex-*-linux-{musl,gnu}"]
    not: ["* --codex-run-as-* ...", "{*codex-linux-sandbox,*apply_patch,*applypatch} ..."]
transcripts:
  - ~/.codex/{sessions,archived_sessions}/**/rollout-*.jsonl{,.zst}
shell:
  forms: [exec]
  bare: true
  states_cwd: true
  key: CODEX_TOOL_CALL_ID
  records_at_exit: true
  stdin: true
moves: {CODEX_HOME: ~/.codex}
setup:
  - "**/.codex/{config.toml,hooks.json}"
  - ~/.codex/shell_snapshots/*
writes:
  - ~/.codex/**
  - "!~/.codex/{AGENTS.md,hooks.json,rules/*,prompts/*}"
  - /tmp/codex-*/**
outputs: [-o, --output-last-message]
housekeeping:
  - name: process setup
    launches: true
    exe: &itself ["**/codex", "**/codex-*-linux-{musl,gnu}", /proc/self/exe]
    run: ["* --codex-run-as-process-setup ..."]
  - name: sandbox
    sandbox: true
    launches: true
    exe: *itself
    run: [codex-linux-sandbox ...]
    writes: [/tmp/codex-*/**]
  - name: bubblewrap
    exe: [/memfd:*, /proc/self/fd/*]
  - name: patch helper
    file_tools: true
    exe: *itself
    run: ["* --codex-run-as-{fs-helper,apply-patch} ..."]
  - name: plugin fetch
    run:
      - git ls-remote https://github.com/openai/plugins.git ...
      - git {clone,fetch} ... https://github.com/openai/plugins.git ...
    writes: &plugins [~/.codex/.tmp/**]
  - name: git transport
    writes: *plugins
  - name: host query
    script: ["if command -v flock >/dev/null 2>&1; then exit 1; else exit 2; fi"]
  - name: code mode
    run: [codex-code-mode-host ...]
  - name: shell snapshot
    script:
      - "*echo '# Snapshot file'*"
      - "*print '# Snapshot file'*"
      - set -e; . "*/.codex/shell_snapshots/*"
    startup: true
  - name: snapshot filter
    under: [shell snapshot]
    run: ["{sed,awk,wc,tr} ..."]
  - name: system start-up # what /etc/profile runs, whether or not the user's files are tainted
    under: [shell snapshot]
    run: [id -u, id -un, id -gn, locale-check *, run-parts --list ...]
