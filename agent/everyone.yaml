# What every agent may do, whatever its profile adds.
name: everyone
moves:
  TMPDIR: /tmp
  XDG_CACHE_HOME: ~/.cache
  XDG_CONFIG_HOME: ~/.config
  XDG_DATA_HOME: ~/.local/share
  XDG_STATE_HOME: ~/.local/state
---
name: everyone
startup:
  - ~/.{bashrc,bash_profile,bash_login,bash_aliases,profile,zshrc,zshenv,zprofile,zlogin}
writes:
  - /proc/*/{coredump_filter,oom_score_adj}
  - /proc/*/task/*/comm
  - /tmp/node-compile-cache/**
shell:
  writes:
    - /proc/*/coredump_filter
# No rule here matches a script under the agent: some agents run commands unwrapped.
housekeeping:
  - name: git query
    options:
      - -c *
      - -C *
      - --{git-dir,work-tree} *
      - --{git-dir,work-tree}=*
      - --{no-optional-locks,literal-pathspecs,no-pager,no-replace-objects,no-lazy-fetch}
    run:
      - git {version,--version,--man-path,--exec-path}
      - git ls-remote --get-url ...
      - git {status,log,diff,show,grep,ls-files,ls-tree,rev-parse,rev-list,merge-base,describe} ...
      - git {for-each-ref,show-ref,check-ignore,check-attr,cat-file,diff-files,diff-index,diff-tree} ...
      - git config ... {--get,--get-all,--get-regexp,--list,-l} ...
      - git config *
      - git config --{no-includes,includes,global,local,system} *
      - git config --includes --local *
      - git remote
      - git remote {-v,get-url,show} ...
      - git branch {--show-current,--list,-r,-a,--format=*} ...
      - git symbolic-ref *
      - git symbolic-ref -* ...
      - git {worktree,stash} list ...
    under: [agent, git query, large files, system large files] # git asks each submodule in turn
    writes:
      - "**/.git/**/index{,.lock}"
  - name: system large files # Git LFS, which git asks whether a file has changed. It installs its hooks as it answers
    under: [git query, large files, system large files]
    system: true
    run:
      - git-lfs filter-process
      - git config --replace-all lfs.repositoryformatversion 0
      - git config --includes --replace-all lfs.repositoryformatversion 0
    writes:
      - &lfs "**/.git/**/lfs{,/{objects,tmp,cache,incomplete,bad,logs}/**}"
      - "**/.git/**/{config{,.lock},hooks,hooks/{pre-push,post-checkout,post-commit,post-merge}}"
  - name: large files # the shell that starts it, or a copy that anyone may have put there
    under: [git query, large files]
    script: [git-lfs filter-process]
    run: [git-lfs filter-process]
    writes: [*lfs]
  - name: search
    run: [rg ...]
  - name: update check
    run:
      - npm {view,--version,-v} ...
      - npm {config,-g} ... get ...
      - "{npm,pnpm} {prefix,root,list} -g ..."
      - yarn global list
      - bun pm ls -g
      - node */npm{,-cli.js} {view,--version,-v,prefix,root,list} ...
      - node */npm{,-cli.js} {config,-g} ... get ...
    under: [agent, update check]
    writes: [~/.npm/**, /tmp/node-compile-cache/**]
    connects: ["*"]
  - name: plugin fetch # each agent says what it fetches, and where these two may write
    options: ["-c *", "-C *"]
    connects: ["*"]
  - name: git transport
    under: [plugin fetch, git transport]
    options: ["-c *", "--shallow-file *"]
    run:
      - git {remote-*,index-pack,unpack-objects,rev-list} ...
      - git-remote-http{,s} ...
      - "{sed,grep,cat} ..."
      - ssh ... git@github.com git-upload-pack*
    exe: ["**/git-core/git{,-remote-http}"]
    script: ["exit; *", "*git remote-http*", "*ssh * git@github.com *", "*ssh *\"$@\""]
    connects: ["*"]
  - name: terminal query
    options: ["-{L,S} *"]
    run: ["tmux {show,show-options,show-environment,list-clients} ...", tmux display-message -p ...]
    not: ["* ... {*#(*,*;} ..."] # these would have the server run something
    connects: ["*/tmux-*/*"]
  - name: clipboard
    run: ["{wl-paste,wl-copy,xclip,xsel} ...", "tmux {load-buffer,save-buffer} ... -"]
    connects: ["*/wayland-*", "*/.X11-unix/*", "*/tmux-*/*"]
  - name: editor # the person's, on the draft of a prompt
    run: ["{vi,vim,nvim,nano,micro,hx,emacs,emacsclient,code} ... {/tmp/*,*/editor/.tmp*.md}"]
    writes:
      - /tmp/{,*/}{,.}*.{md,txt}{,~,.sw?}
      - /tmp/{nvim.*/**,*/4913,4913}
      - ~/.viminf*
      - ~/.vim/{.netrwhist,swap/*,undo/*,backup/*}
      - ~/.nano/*_history
      - ~/.emacs.d/{auto-save-list,eln-cache}/**
      - ~/.{cache,local/state}/{vim,nvim,helix}/**
      - ~/.local/share/nano/*_history
      - ~/.config/micro/{backups,buffers}/*
    connects: ["*/nvim.*", "*/emacs*/server", "*/vscode-*.sock"]
  - name: package runner
    under: [launcher]
    run:
      - "{npx,npm,npx-cli.js,npm-cli.js,pnpm,bunx} ..."
    writes:
      - ~/.npm/**
      - /tmp/node-compile-cache/**
    connects: ["*"]
  - name: bubblewrap
    sandbox: true
    launches: true
    placeholders: true
    run: [bwrap ...]
    exe: ["**/bwrap"]
    not: ["* ... --file ..."] # it would fill a file
    writes: ["/proc/*/{uid_map,gid_map,setgroups}", /proc/sys/user/max_user_namespaces, /newroot/dev/*, /bindfile*, /tmp/bindfile*]
  - name: sandbox probe
    under: [bubblewrap]
    run: ["true"]
