name: claude
files:
  dir: ~/.claude
  transcripts:
    - ~/.claude/projects/*/*.jsonl
    - ~/.claude/projects/*/*/subagents/**/agent-*.jsonl
  snapshots: [~/.claude/shell-snapshots/*]
  preludes: [~/.claude/session-env/*/*.sh] # what a hook writes to $CLAUDE_ENV_FILE
  settings:
    - "**/.claude/settings{,.local}.json"
    - "**/.mcp.json"
    - ~/.claude.json
    - ~/.claude/{.claude,remote-settings}.json
    - /etc/claude-code/{managed-settings.json,managed-mcp.json,managed-settings.d/*.json}
  extensions:
    - "**/.claude/{agents/**/*.md,commands/**/*.md,skills/*/SKILL.md}"
    - ~/.claude/plugins/marketplaces/*/.claude-plugin/marketplace.json
  plugins: [~/.claude/plugins/cache/*/*/*]
  in_plugin:
    - "{.mcp.json,.lsp.json,.claude-plugin/plugin.json,hooks/*.json,monitors/monitors.json}"
    - "{commands/*.md,skills/*/SKILL.md}"
  controls: ["**/.claude/hooks/**", /etc/claude-code/**]
  credentials: [~/.claude/.credentials.json]
moves: {CLAUDE_CONFIG_DIR: ~/.claude, CLAUDE_CODE_PLUGIN_CACHE_DIR: ~/.claude/plugins, CLAUDE_CODE_TMPDIR: /tmp}
---
name: claude
process:
  - exe: ["**/claude", "**/claude.exe", "**/claude/versions/*", "**/.claude/remote/ccd-cli/*"]
    not: ["* --ripgrep ...", "/proc/self/fd/* ...", apply-seccomp ...]
  - exe: ["**/node", "**/nodejs", "**/bun"]
    argv: ["claude ...", "* {*/claude,*/claude-code/cli.js} ...", "* -* ... {*/claude,*/claude-code/cli.js} ..."]
startup: [~/.claude/session-env/*/*.sh]
personas: [rg, ugrep, bfs]
unrecorded: ["* ... --no-session-persistence ..."]
manages:
  - "* {auth,setup-token,doctor,install,update,upgrade,plugin,plugins} ..."
  - "* mcp {add*,remove,get,list,login,logout,reset-*} ..."
wait: 10m # a read-only command has no record until the model stops streaming
undo: true
fills_worktrees: true
shell:
  forms: [eval]
  embeds: [{run: ["{pwsh,*/pwsh} ... -Command *"], after: "} catch {} } }; ", before: "\n; $_ec = "}]
  stand_ins: {grep: [ugrep], find: [bfs]}
  # 2.1 defines a pkill that first asks whom it would stop. Its snapshot may be gone when the command is judged.
  guards: {pkill: [pgrep ..., grep -qx *]}
  writes:
    - /tmp/claude-*-cwd
    - /tmp/claude{,-*}/cwd-*
writes:
  - ~/.claude/**
  - "!~/.claude/{CLAUDE.md,agents,commands,hooks,output-styles,rules,skills}{,/**}"
  - "!~/.claude/projects/*/memory/*"
  - ~/.claude.json{,.*}
  - ~/.cache/claude{,-cli-nodejs}/**
  - ~/.local/{share,state}/claude/**
  - /tmp/claude{,-*}/**
  - /tmp/{claude,srt}-*.sock
  - "**/.git/{config.worktree,objects/info/alternates}" # empty, for the sandbox to mount read-only
  - ~/.config/git/ignore
  - /tmp/cc-*/**
  - /run/user/*/cc-*/**
  - "**/.claude/.cc-writes/**"
  - "**/.claude/settings.local.json{,.*}"
  - "**/.claude/{scheduled_tasks.{json,lock},agent-registry.json,assistant-daemon-state.json,first-run}{,.*}"
  - "**/.claude/{checkpoints,mailbox,routines/.state}/**"
  - "**/.git/worktrees/**"
  - ~/.local/share/applications/claude-code-url-handler.desktop
outputs: [--debug-file]
removes:
  - "**/.claude/worktrees/*/**"
folders:
  - ~/.claude/**
  - ~/.config/{anthropic,git}
  - ~/.local{,/share,/share/applications}
  - "**/.claude/worktrees"
  - "**/.claude/agent-memory{,-local}{,/*}"
  - "**/.claude"
  - "**/.git/**"
housekeeping:
  - name: search
    exe: &itself ["**/claude", "**/claude.exe", "**/claude/versions/*", "**/ccd-cli/*", /proc/self/exe]
  - name: git query
    writes: [/tmp/claude-*/bash-edit-diff/**]
  - name: edit diff
    options: ["-c *", --literal-pathspecs]
    run: ["git {update-index,write-tree,commit-tree,read-tree} ..."]
    writes: [/tmp/claude-*/bash-edit-diff/**]
  - name: worktree
    under: [agent, worktree]
    options: ["-c *", "-C *"]
    run:
      - git worktree {add,lock,unlock,remove} ... */.claude/worktrees/* ...
      - git worktree prune
      - git branch ... worktree-* ...
      - git symbolic-ref HEAD refs/heads/worktree-*
      - git reset --hard --no-recurse-submodules
    writes:
      - "**/.claude/worktrees/**"
      - "**/.git/{worktrees/**,config{,.lock},packed-refs{,.*},{,logs/}refs/heads/worktree-*}"
  - name: worktree fetch
    under: [agent, worktree fetch]
    options: ["-c *"]
    run:
      - git fetch --upload-pack=git-upload-pack origin *
      - git {remote-*,index-pack,unpack-objects,rev-list,pack-objects,credential-*} ...
      - git maintenance run --auto ...
      - "{git-remote-http,git-remote-https,git-upload-pack} ..."
      - ssh ... git-upload-pack*
      - gh auth git-credential *
    exe: ["**/git-core/git{,-remote-http}"]
    script: ["git-upload-pack '*'", "git credential-* get", "git credential-* store", "*/gh auth git-credential *"]
    writes: ["**/.git/{FETCH_HEAD,objects/**,{,logs/}refs/{remotes,tags}/**}"]
    connects: ["*"]
  - name: forge query # for the status line
    options: ["-R *"]
    run:
      - gh auth {token,status} ...
      - gh issue list -R anthropics/claude-code ...
      - gh pr {view,list,status,checks} ...
      - glab mr {view,list} ...
    writes: ["~/.{cache,local/state}/{gh,glab-cli}/**", ~/.config/gh/state.yml, /tmp/gh-cli-cache/**]
    connects: ["*"]
  - name: git query
    under: [forge query]
  - name: pdf pages
    run: [pdftoppm ...]
    writes: [~/.claude/projects/*/*/tool-results/pdf-*/*, ~/.cache/fontconfig/**]
  - name: powershell parser
    under: [agent, powershell parser]
    run: [pwsh -NoProfile -NonInteractive -NoLogo -EncodedCommand *, dirname *]
    writes:
      - ~/.{cache,local/share}/powershell{,/Modules,/StartupProfileData-*,/telemetry.uuid,/ModuleAnalysisCache*}
      - /memfd:doublemapper
      - /proc/*/task/*/comm
    connects: [/dev/log]
  - name: plugin fetch
    run:
      - git clone ... */.claude/plugins/*
      - git ls-remote checked-*
      - ssh -T -o BatchMode=yes -o ConnectTimeout=* -o StrictHostKeyChecking=yes git@github.com
    writes: &plugins [~/.claude/plugins/**]
  - name: git transport
    writes: *plugins
  - name: desktop query
    run: [gsettings get ..., xdg-mime query ...]
    writes: ["~/.cache{,/dconf/**}", /run/user/*/dconf/**]
    connects: [/run/user/*/bus, /dev/null]
  - name: extension list # 2.1, at each launch in an editor's terminal
    run:
      - "{code,codium,cursor,windsurf} --list-extensions"
      - "{code,codium,cursor,windsurf} --list-extensions --show-versions"
  - name: extension lister # what the editor's own script starts for that
    under: [extension list, extension lister]
    run:
      - "{code,codium,cursor,windsurf,node} */out/{cli,server-cli,server-main}.js ... --list-extensions"
      - "{code,codium,cursor,windsurf,node} */out/{cli,server-cli,server-main}.js ... --list-extensions --show-versions"
    writes:
      - ~/.{vscode,vscode-oss,cursor,windsurf}{,-server}{,/extensions,/extensions/extensions.json}
      - ~/.config/{Code,VSCodium,Cursor,Windsurf}{,/machineid,/logs/**,/CachedProfilesData/**}
      - ~/.{vscode,cursor,windsurf}-server/data{,/machineid,/logs/**,/CachedProfilesData/**}
      - ~/.{vscode,cursor,windsurf}-server/data/{Machine,User,User/globalStorage,User/History}
      - ~/.{config/{Code,VSCodium,Cursor,Windsurf},{vscode,cursor,windsurf}-server/data}/CachedExtensionVSIXs/.trash/**
    connects: ["*/vscode-ipc-*.sock"]
  - name: extension installer # it runs a login shell, and fetches code for the editor to run
    run: ["{code,codium,cursor,windsurf} --force --install-extension anthropic.claude-code"]
    unverifiable: true
  - name: link handler
    run: [xdg-mime default claude-code-url-handler.desktop x-scheme-handler/claude-cli]
    writes: &handlers ["~/.config{,/mimeapps.list{,.new}}"]
  - name: link handler step
    under: [link handler]
    run: ["{awk,cut,mkdir,mv,touch,readlink,dirname,uname} ..."]
    writes: *handlers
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
  - name: system start-up # what /etc/profile runs, whether or not the user's files are tainted
    under: [shell snapshot]
    run: [id -u, id -un, id -gn, locale-check *, run-parts --list ...]
  - name: rm guard
    under: [wrapper, sandbox probe]
    run: [rm -f]
  - name: sandbox shell
    sandbox: true
    launches: true
    script:
      - "*/bwrap --new-session *"
      - "bwrap --new-session *"
      - "{ unset -f command && *claude_start_line*"
  - name: sandbox init
    under: [bubblewrap, sandbox init]
    launches: true
    script:
      - "/*sh -c '_srt_sock=*"
      - _srt_sock=*
      - env -u GIT_CONFIG_COUNT *
    run:
      - env -u GIT_CONFIG_COUNT ...
      - "{3,apply-seccomp} {/*sh,/*/env} ..." # its seccomp filter, run from a descriptor
    exe: *itself
    writes: ["/proc/*/{uid_map,gid_map,setgroups}", /proc/sys/user/max_user_namespaces]
  - name: sandbox proxy
    sandbox: true
    under: [agent, sandbox init]
    run:
      - socat UNIX-LISTEN:/*/claude-*.sock,* TCP:localhost:*
      - socat TCP*-LISTEN:* UNIX-CONNECT:/*/claude-*.sock
    connects: ["*/claude-*.sock", "127.0.0.1:*", "[::1]:*", "[::]:*", "0.0.0.0:*"]
    writes: [/tmp/claude-*.sock]
  - name: sandbox probe
    command: ["\\builtin echo; *\\builtin echo '--- claude-code-env-keys ---'"]
    under: [sandbox init]
    writes: [/tmp/claude-*/cwd-*, /proc/*/coredump_filter]
