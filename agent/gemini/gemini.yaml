name: gemini
files:
  dir: ~/.gemini
  transcripts: ["~/.gemini/tmp/*/chats/**/*.{json,jsonl}"]
  cwd: .project_root
  settings: ["**/.gemini/settings.json", "/etc/gemini-cli/{settings,system-defaults}.json"]
  extensions: ["**/.gemini/commands/**/*.toml"]
  plugins: [~/.gemini/extensions/*]
  in_plugin: [gemini-extension.json, hooks/hooks.json, .gemini-extension-install.json]
  controls: ["**/.gemini/policies/**", ~/.gemini/trustedFolders.json, /etc/gemini-cli/**]
  credentials: [~/.gemini/oauth_creds.json]
moves: {GEMINI_CLI_HOME: "~"}
---
name: gemini
process:
  - exe: ["**/node", "**/nodejs", "**/bun"]
    argv:
      - "* {*/gemini,*/gemini-cli/dist/index.js,*/gemini-cli/bundle/gemini.js} ..."
      - "* -* ... {*/gemini,*/gemini-cli/dist/index.js,*/gemini-cli/bundle/gemini.js} ..."
  - exe: ["**/gemini"] # its single-executable build
manages:
  - "* {*/gemini,*.js} {mcp,extension,extensions,skill,skills,hook,hooks} ..."
  - "* --max-old-space-size=* {*/gemini,*.js} {mcp,extension,extensions,skill,skills,hook,hooks} ..."
undo: true
wait: 1h # the calls of one message are written together, when the last has ended
shell:
  forms: [subshell]
  states_cwd: true
  writes:
    - /tmp/gemini-shell-*/*
    - /tmp/shell_{pgrep,pwd}_*.tmp
writes:
  - ~/.gemini/**
  - "!~/.gemini/{GEMINI.md,commands,extensions,policies,skills}{,/**}"
  - /tmp/gemini-*/**
  - "**/.geminiignore" # empty, for the sandbox to mount read-only
  - /tmp/shell_{pgrep,pwd}_*.tmp
housekeeping:
  - name: checkpoint
    options: ["-c *"]
    run: [git init --initial-branch=main, git add ., git commit -m ..., git restore --source * ., git clean -f -d]
    restores: true
    writes: &history [~/.gemini/history/**]
  - name: checkpoint upkeep
    under: [checkpoint, checkpoint upkeep]
    run: ["git {maintenance,gc,pack-refs,reflog,repack,pack-objects,prune,worktree,rerere,commit-graph} ..."]
    writes: *history
  - name: git query
    under: [checkpoint]
  - name: worktree
    under: [agent, worktree]
    run:
      - git worktree {add,remove} ... */.gemini/worktrees/* ...
      - git branch ... worktree-* ...
      - git symbolic-ref HEAD refs/heads/worktree-*
      - git reset --hard --no-recurse-submodules
    writes:
      - "**/.gemini{,/worktrees/**}"
      - "**/.git/{worktrees/**,config{,.lock},packed-refs{,.*},{,logs/}refs/heads/worktree-*}"
  - name: browser # 0.72's /docs, /extensions explore, /upgrade, /bug and sign-in
    run:
      - xdg-open https://goo.gle/{gemini-cli-docs,set-up-gemini-code-assist}
      - xdg-open https://geminicli.com/extensions/
      - xdg-open https://github.com/google-gemini/gemini-cli/issues/new?*
      - xdg-open https://accounts.google.com/o/oauth2/v2/auth?*
    unverifiable: true
  - name: extension installer # 0.72's /ide install
    run: ["{code,positron,agy,antigravity} --install-extension google.gemini-cli-vscode-ide-companion --force"]
    unverifiable: true
  - name: microphone # 0.72's /voice
    run:
      - rec -q -V0 -e signed -c 1 -b 16 -r 16000 -t raw -
      - whisper-stream -m * -t * --step * --length * -vth *
    writes: ["/memfd:{pulseaudio,pipewire-*}", /dev/snd/*, "~/.config/pulse{,/cookie}", /run/user/*/pulse]
    connects: ["*/pulse/native", "*/pipewire-0"]
  - name: job list
    under: [wrapper]
    run: [pgrep -g 0]
  - name: search
    run: [grep -r ...]
  - name: secret scan
    sandbox: true
    run: [find * -maxdepth * -type d ... -print0]
  - name: sandbox shell
    sandbox: true
    launches: true
    script: ['bpf_path="$1"; args_path="$2"; shift 2; exec bwrap *']
  - name: sandboxed read
    under: [bubblewrap]
    run: [cat *]
  - name: sandboxed write
    under: [bubblewrap, sandboxed write]
    file_tools: true
    script: ['tee -- "$@" > /dev/null']
    run: [tee -- *]
