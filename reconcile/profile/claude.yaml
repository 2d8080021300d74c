name: claude
process:
  - exe: ["**/claude", "**/claude.exe", "**/claude/versions/*"]
    not: ["* --ripgrep ...", "/proc/self/fd/* ..."]
  - exe: ["**/node", "**/nodejs", "**/bun"]
    argv: ["claude ...", "* {*/claude,*/claude-code/cli.js} ...", "* -* ... {*/claude,*/claude-code/cli.js} ..."]
personas: [rg, ugrep, bfs]
transcripts:
  - ~/.claude/projects/**/*.jsonl
wait: 10m # a read-only command has no record until the model stops streaming
shell:
  forms: [eval]
  stand_ins: {grep: [ugrep], find: [bfs]}
  writes:
    - /tmp/claude-*-cwd
    - /tmp/claude{,-*}/cwd-*
moves: {CLAUDE_CONFIG_DIR: ~/.claude, CLAUDE_CODE_TMPDIR: /tmp}
setup:
  - "**/.claude/settings{,.local}.json"
  - "**/.mcp.json"
  - ~/.claude.json
  - ~/.claude/shell-snapshots/*
writes:
  - ~/.claude/**
  - "!~/.claude/{CLAUDE.md,agents,commands,hooks,output-styles,rules,skills}{,/**}"
  - "!~/.claude/projects/*/memory/*"
  - ~/.claude.json{,.*}
  - ~/.cache/claude{,-cli-nodejs}/**
  - ~/.local/{share,state}/claude/**
  - /tmp/claude{,-*}/**
  - /tmp/cc-*/**
  - /run/user/*/cc-*/**
  - "**/.claude/.cc-writes/**"
  - "**/.claude/settings.local.json{,.*}"
folders:
  - ~/.claude/**
  - ~/.config/{anthropic,git}
  - "**/.claude"
  - "**/.git/**"
housekeeping:
  - name: search
    exe: &itself ["**/claude", "**/claude.exe", "**/claude/versions/*", /proc/self/exe]
  - name: git query
    writes: [/tmp/claude-*/bash-edit-diff/**]
  - name: edit diff
    options: ["-c *", --literal-pathspecs]
    run: ["git {update-index,write-tree,commit-tree,read-tree} ..."]
    writes: [/tmp/claude-*/bash-edit-diff/**]
  - name: shell snapshot
    script:
      - "\\builtin echo '--- claude-code-snapshot-started ---'*"
      - SNAPSHOT_FILE=*/.claude/shell-snapshots/*
      - "{ 'eval' 'case \":${LD_LIBRARY_PATH*|| :; } && env"
      - env
    startup: true
    writes: [~/.claude/shell-snapshots/*, /tmp/sh-thd*, /tmp/zsh*]
  - name: snapshot filter
    under: [shell snapshot]
    run: ["{sed,awk,grep,head,cut,base64,cat} ...", env]
  - name: rm guard
    under: [wrapper]
    run: [rm -f]
  - name: sandbox
    sandbox: true
    launches: true
    script:
      - "*/bwrap --new-session *"
      - "bwrap --new-session *"
      - "{ unset -f command && *claude_start_line*"
    run: [bwrap ...]
    exe: *itself
