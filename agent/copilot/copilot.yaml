name: copilot
files:
  dir: ~/.copilot
  transcripts: [~/.copilot/session-state/*/events.jsonl]
  settings:
    - ~/.copilot/{config,settings,mcp-config,lsp-config}.json
    - ~/.copilot/hooks/*.json
    - "**/.github/{hooks/*.json,copilot/settings{,.local}.json,mcp.json,lsp.json}"
    - "**/{.mcp.json,.claude/settings{,.local}.json}"
    - /etc/github-copilot/{managed-settings.json,policy.d/*.json}
  extensions: ["**/.github/agents/*.md", ~/.copilot/agents/*.md]
  plugins: [~/.copilot/installed-plugins/*/*]
  in_plugin: ["{,.claude-plugin/,.github/plugin/}plugin.json", "{,hooks/}hooks.json", .mcp.json]
  controls: [~/.copilot/permissions-config.json, ~/.copilot/hooks/**, /etc/github-copilot/**]
moves: {COPILOT_HOME: ~/.copilot}
---
name: copilot
process:
  - exe: ["**/copilot"]
    not: ["* {app,env,svc,job,task,pipeline,storage,secret,deploy,run,docs} ..."] # AWS's program of the same name
buffers: 1s
shell:
  bare: true
  resolves: true
  stdin: true
writes:
  - ~/.copilot/**
  - "!~/.copilot/{copilot-instructions.md,agents,extensions,hooks,instructions,skills}{,/**}"
  - ~/.cache/copilot/**
  - ~/.cache/Microsoft/DeveloperTools/deviceid
  - /tmp/{*-copilot-tool-output-*.txt,copilot-detached-*}
outputs: [--share]
housekeeping:
  - name: login environment
    script: ["printf %s '__copilot_login_env_snapshot_*'; if ! command env -0 *"]
    startup: true
  - name: login environment step
    under: [login environment]
    run: [env -0, id -u, id -un, id -gn, locale-check *, run-parts --list ...]
  - name: detached supervisor
    launches: true
    script: ["__copilot_pid_path=$1; __copilot_exit_path=$2; __copilot_executable=$3; shift 3; *"]
    writes: [/tmp/copilot-detached-*]
