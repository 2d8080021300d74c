name: opencode
files:
  dir: ~/.local/share/opencode
  transcripts: ["~/.local/share/opencode/opencode*.db{,-wal,-shm,-journal}"]
  settings:
    - "**/{,.opencode/}opencode.json{,c}"
    - ~/.config/opencode/{config.json,opencode.json,opencode.jsonc}
    - /etc/opencode/opencode.json{,c}
  extensions:
    - "**/.opencode/command{,s}/**/*.md"
    - "**/.opencode/plugin{,s}/*.{js,ts}"
    - ~/.config/opencode/command{,s}/**/*.md
    - ~/.config/opencode/plugin{,s}/*.{js,ts}
  controls: [/etc/opencode/**]
  credentials: [~/.local/share/opencode/auth.json]
moves: {OPENCODE_CONFIG_DIR: ~/.config/opencode}
---
name: opencode
process:
  - exe: ["**/opencode", "**/opencode.exe", "**/.opencode"]
manages: ["* {auth,providers,mcp,plugin,plug,upgrade,uninstall,session,import} ..."]
shared_store: true
undo: true
shell:
  forms: [eval]
  bare: true
  states_cwd: true
writes:
  - ~/.local/{share,state}/opencode/**
  - "!~/.local/share/opencode/snapshot/**/hooks/*"
  - ~/.cache/opencode/**
  - ~/.local/share/opentui/**
  - ~/.config/opencode/{.gitignore,package.json,package-lock.json,bun.lock,node_modules/**}
  - "**/.opencode/{.gitignore,package.json,package-lock.json,bun.lock,node_modules/**}"
  - /tmp/opencode/**
  - /tmp/.*.{so,node}
  - "**/{*.git,.bare}/{,modules/**/}opencode"
  - "**/opencode.json{,c}" # it adds a $schema line
housekeeping:
  - name: snapshot
    options: ["-c *", "--work-tree *"]
    run:
      - git init
      - git --git-dir */opencode/snapshot/* ...
    restores: true
    writes: &snapshot [~/.local/share/opencode/snapshot/**]
  - name: git query
    under: [snapshot]
  - name: system large files
    under: [snapshot]
    writes: *snapshot
  - name: large files
    under: [snapshot]
    writes: [~/.local/share/opencode/snapshot/**/lfs/**]
  - name: snapshot upkeep
    under: [snapshot, snapshot upkeep]
    run: ["git {pack-refs,reflog,repack,pack-objects,prune,worktree,rerere,commit-graph} ..."]
    writes: *snapshot
