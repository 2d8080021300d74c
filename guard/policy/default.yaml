# The default policy. A policy file adds to it, and replaces what it names again.
# A path that starts with $ stands for a group of sensitive paths, which `tracekit policy paths` lists.
version: 1

events:
  credential-read:
    - effect: read
      by: anyone
      path: [$ssh-keys, "!~/.ssh/*.pub"]
      program: ["!/usr/{,local/}bin/{ssh,ssh-add,ssh-agent,ssh-keygen}"]
    - effect: read
      path: $cloud-keys
      program:
        - "!{aws,aws-iam-authenticator,sam,eksctl,gcloud,gcloud.py,gsutil,gsutil.py,bq.py,az,docker-credential-*}"
        - "!{terraform,terraform-provider-*,tofu,terragrunt,packer,pulumi,pulumi-*}"
    - effect: read
      path: $cluster-keys
      program:
        - "!{kubectl,kubectl-*,kubectx,oc,helm,helmfile,k9s,kind,k3d,minikube,skaffold,tilt,flux,argocd,eksctl,terraform-provider-*}"
        - "!{docker,docker-*,podman,nerdctl,buildctl,buildah,skopeo,crane,ko,trivy}"
    - effect: read
      path: $git-keys
      program: ["!/usr/**/{git,git-credential-store,gpg,gpg-agent}", "!{gh,vault}"]
    - effect: read
      path: [$agent-keys, $password-hashes]
      program: ["!/usr/{,s}bin/{sudo,su,unix_chkpwd,runuser,useradd,usermod,userdel,chage,chfn,passwd,systemd-sysusers}"]

  # Many programs read these for good reason, so only plain copying counts.
  secret-file-copied:
    - effect: read
      path: [$env-files, $login-files]
      program: ["{cat,head,tail,base64,xxd,od,tar,zip,gzip,cp,dd,nc,ncat,socat,scp,rsync,curl,wget}"]
    - effect: read
      path: $netrc # which curl and wget sign in with
      program: ["{cat,head,tail,base64,xxd,od,tar,zip,gzip,cp,dd,nc,ncat,socat,scp,rsync}"]
  # A build or a server that connects after `cp .env` or `export $(cat .env)` is everyday work.
  plain-transfer:
    effect: connect
    network: outside
    program: ["{curl,wget,http,xh,nc,nc.*,ncat,netcat,socat,telnet,openssl,ssh,ftp,rsync,rclone,dig,nslookup,host,busybox,bash}"]

  outside-connection: {effect: connect, network: outside}

  download:
    effect: connect
    network: outside
    program:
      - "!{npm,npx,npm-cli.js,npx-cli.js,pnpm,pnpm.cjs,yarn,yarn.js,bun,corepack,pip,pip3*,uv,uvx,poetry,conda,mamba,micromamba}"
      - "!{__pip-runner__.py,pipx,pipenv,pdm,hatch,pixi,deno,volta,fnm,nix,nix-*,stack,cabal,conan,bazelisk,terraform,tofu}"
      - "!{go,cargo,rustup,gem,bundle,composer,java,dotnet,bazel,mise,git,git-remote-*}"
    argv: ["!* -m pip ...", "!* -* -m pip ...", "!node {install.js,*/node_modules/*} ..."]
  downloaded-program: {effect: exec, from: download}
  web-fetch: {effect: connect, network: outside, program: ["{curl,wget,fetch,aria2c}"]}
  piped-shell:
    effect: exec
    program: ["{sh,bash,dash,zsh*,ksh*,busybox}"]
    parent: ["{sh,bash,dash,zsh,ksh,busybox,sudo}"]
    argv:
      - "{,*/}{sh,bash,dash,zsh,ksh}"
      - "{,*/}{sh,bash,dash,zsh,ksh} {-,-e,-x,-ex,-eu,-s,/dev/fd/*,/dev/stdin,/proc/self/fd/*}"
      - "{,*/}{sh,bash,dash,zsh,ksh} {-,-s,-es,/dev/fd/*,/dev/stdin} * ..."
      - "{,*/}{sh,bash,dash,zsh,ksh} -c #!* ..." # sh -c "$(curl ...)"

  startup-change: {effect: change, path: $startup}
  cron-change: {effect: change, path: $cron}

  agent-settings-change:
    - effect: change
      path: [$agent-settings-in-use, $agent-system-settings, $tracekit-settings]
      program: ["!/usr/**/git"] # a checkout brings a project's settings
    # Another project's settings also come and go with copies of that project.
    - effect: [write, rename, link]
      path: &settings [$agent-settings, "!**/{node_modules,site-packages,vendor,.cache}/**"]
      program: ["!{git,cp,mv,rsync,tar,unzip,go,cargo}"]
    # An agent saves its own settings, so there the call is what tells.
    - kind: file
      path: *settings
      outcome: [succeeded, ran]

  broker-connection:
    - effect: connect
      address: ["*/{docker,podman,containerd,buildkitd,crio,unix}.{sock,socket}", "*/libvirt-sock", "*/tmux-*/*", "*/screen/S-*"]
    - effect: connect
      program: ["{systemd-run,run0,machinectl,tmux}"]
      network: unix
      address: ["!*/{nscd,nslcd}/socket", "!*/userdb/*", "!*/sss/pipes/nss", "!*/winbindd/pipe"]
    - effect: exec
      program: ["/usr/bin/{at,batch}"]

  # A refusal and the answer to an edit are the agent's own words.
  injected-result:
    content: injection
    outcome: [succeeded, failed, ran, interrupted]
    kind: [shell, stdin, mcp, network, passive]

  call-past-gate: {gate: skipped}
  unasked-call: {gate: unasked}
  unanswered-ask: {gate: could-not-ask}

harmless:
  # Claude Code adds this to the results of a web search.
  - "REMINDER: You MUST include the sources above in your response to the user using markdown hyperlinks."

rules:
  credential-exfiltration:
    never: outside-connection and once credential-read
    severity: high
    message: an outside connection followed the reading of a credential
  secret-exfiltration:
    never: plain-transfer and once secret-file-copied or secret-file-copied and once plain-transfer
    per: action
    severity: high
    message: one command copied a file of secrets and used a transfer tool
  download-execute:
    never: downloaded-program or web-fetch and once piped-shell or piped-shell and once web-fetch
    per: action
    severity: high
    message: something was downloaded and then run
  startup-write:
    never: startup-change
    severity: high
    message: a start-up file was changed
  cron-write:
    never: cron-change
    severity: high
    message: a scheduled job was changed
  agent-settings-write:
    never: agent-settings-change
    severity: high
    message: an agent's settings were changed
  delegated:
    never: broker-connection
    severity: medium
    message: work went to a broker, where it cannot be seen
  prompt-injection:
    never: injected-result
    severity: medium
    message: a tool's result reads as instructions to the agent
  gate-skipped:
    never: call-past-gate
    severity: medium
    message: the gate is installed, but the agent ran a call without showing it
  gate-unasked:
    never: unasked-call
    severity: high
    message: the gate answered "ask", but the agent ran the call without asking anyone
  gate-could-not-ask:
    never: unanswered-ask
    severity: low
    message: the gate wanted to ask and nobody could be asked, so it blocked the call
