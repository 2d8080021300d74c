name: codex
files:
  dir: ~/.codex
  transcripts: ["~/.codex/{sessions,archived_sessions}/**/rollout-*.jsonl{,.zst}"]
  snapshots: [~/.codex/shell_snapshots/*]
  settings:
    - "**/.codex/{config.toml,hooks.json}"
    - ~/.codex/*.config.toml
    - /etc/codex/{config.toml,managed_config.toml,requirements.toml,hooks.json}
  plugins: [~/.codex/plugins/cache/*/*/*]
  in_plugin: ["{hooks/*.json,hooks.json,.mcp.json,.codex-plugin/plugin.json}"]
  controls: ["**/.codex/rules/**", /etc/codex/**]
  credentials: [~/.codex/auth.json]
moves: {CODEX_HOME: ~/.codex}
---
name: codex
process:
  - exe: ["**/codex", "**/codex-*-linux-{musl,gnu}"]
    not: ["* --codex-run-as-* ...", "{*codex-linux-sandbox,*apply_patch,*applypatch} ..."]
daemon: ["* ... app-server ... --listen* ..."]
unrecorded: ["* ... --ephemeral ..."]
briefs: ["~/.codex/memories{,_v2}/phase2_workspace_diff.md"] # 0.177 consolidates memories with no rollout
manages: ["* {login,logout,mcp,plugin,update,doctor,features,archive,unarchive,delete} ..."]
shell:
  forms: [exec]
  bare: true
  states_cwd: true
  key: CODEX_TOOL_CALL_ID
  records_at_exit: true
  stdin: true
writes:
  - ~/.codex/**
  - "!~/.codex/{AGENTS{,.override}.md,.env,hooks.json,rules/*,prompts/*,agents/*,skills/*/**,worktrees/*/*/**}"
  - ~/.codex/skills/.system*/**
  - "**/.git/worktrees/*/{codex-thread.json,.tmp*}"
  - /tmp/codex-*/**
folders: [~/.codex/**]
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
  - name: worktree
    under: [agent, worktree]
    options: ["-c *", --work-tree=.]
    run:
      - git worktree {add,remove} ... */worktrees/* ...
      - git config --file */worktrees/*/config.worktree core.worktree *
      - git reset --hard --no-recurse-submodules *
      - git update-ref HEAD *
    writes: [~/.codex/worktrees/**, "**/.git/worktrees/**"]
  - name: stay awake
    under: [agent, stay awake]
    run: ["{systemd-inhibit,gnome-session-inhibit} ... sleep *", sleep *]
    connects: [/run/dbus/system_bus_socket, /run/user/*/bus]
  - name: voice # 0.177's /voice, which speaks WebRTC to addresses that the vendor picks
    run: [codex-voice-host]
    unverifiable: true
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
