version: "2"
run:
  build-tags: [man, system]
linters:
  default: standard
  enable: [depguard, errorlint, gocritic, lll, misspell, nolintlint, revive, unconvert, usetesting]
  settings:
    lll:
      line-length: 120
    gocritic:
      disable-all: true
      enabled-checks: [initClause, ruleguard]
      settings:
        ruleguard:
          failOn: all
          rules: ${base-path}/internal/lintrules/style.go
    depguard:
      rules:
        leaves:
          files: ["**/sensor/*.go", "**/transcript/*.go", "**/signer/ledger/**", "!$test"]
          list-mode: lax
          allow: [tracekit/internal/atomicfile, tracekit/internal/recent] # plumbing that imports nothing of ours
          deny:
            - {pkg: tracekit/, desc: this package imports no other product package}
        sources:
          files: ["**/sensor/**", "!$test"]
          deny:
            - {pkg: tracekit/transcript, desc: evidence does not depend on claims}
            - {pkg: tracekit/agent, desc: evidence does not depend on claims}
        formats:
          files: ["**/transcript/**", "**/agent/**", "!**/eval/**", "!$test"]
          deny:
            - {pkg: tracekit/sensor, desc: claims do not depend on evidence}
        agents:
          files: ["!**/agent/*.go", "!**/eval/**", "!$test"]
          list-mode: lax
          allow: [tracekit/agent/internal, tracekit/agent/messages]
          deny:
            - {pkg: tracekit/agent/, desc: "ask the list in package agent, and name no agent"}
        inputs:
          files: ["**/sensor/**", "**/transcript/**", "**/agent/**", "**/signer/**", "!**/eval/**", "!$test"]
          deny:
            - {pkg: tracekit/reconcile, desc: imports point from the outputs to the inputs}
        judges:
          files:
            ["**/sensor/**", "**/transcript/**", "**/agent/**", "**/signer/**", "**/reconcile/**", "**/claim/**", "!**/eval/**", "!$test"]
          deny:
            - {pkg: tracekit/guard, desc: imports point from the outputs to the inputs}
            - {pkg: tracekit/report, desc: imports point from the outputs to the inputs}
            - {pkg: tracekit/pipeline, desc: the pipeline wires these packages}
        outputs:
          files: ["**/guard/**", "**/report/**", "!**/eval/**", "!$test"]
          deny:
            - {pkg: tracekit/pipeline, desc: the pipeline wires these packages}
        pure:
          files: ["**/reconcile/*.go", "**/reconcile/internal/**", "**/reconcile/shell/*.go", "**/claim/**", "!$test"]
          deny:
            - {pkg: os, desc: the engine and the claims do no I/O}
            - {pkg: tracekit/signer, desc: the engine and the claims do no I/O}
  exclusions:
    presets: [std-error-handling]
formatters:
  enable: [gofmt]
