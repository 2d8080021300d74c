version: "2"
run:
  build-tags: [man, system]
linters:
  default: standard
  enable: [depguard, errorlint, misspell, nolintlint, revive, unconvert, usetesting]
  settings:
    depguard:
      rules:
        leaves:
          files: ["**/sensor/*.go", "**/transcript/*.go", "**/signer/ledger/**", "!$test"]
          deny:
            - {pkg: tracekit/, desc: this package imports no other product package}
        sources:
          files: ["**/sensor/**", "!$test"]
          deny:
            - {pkg: tracekit/transcript, desc: evidence does not depend on claims}
        formats:
          files: ["**/transcript/**", "!$test"]
          deny:
            - {pkg: tracekit/sensor, desc: claims do not depend on evidence}
        inputs:
          files: ["**/sensor/**", "**/transcript/**", "**/signer/**", "!$test"]
          deny:
            - {pkg: tracekit/reconcile, desc: imports point from the outputs to the inputs}
        judges:
          files: ["**/sensor/**", "**/transcript/**", "**/signer/**", "**/reconcile/**", "!$test"]
          deny:
            - {pkg: tracekit/guard, desc: imports point from the outputs to the inputs}
            - {pkg: tracekit/report, desc: imports point from the outputs to the inputs}
            - {pkg: tracekit/pipeline, desc: the pipeline wires these packages}
        engine:
          files: ["**/reconcile/*.go", "**/reconcile/shell/*.go", "!$test"]
          deny:
            - {pkg: os, desc: the engine does no I/O}
            - {pkg: tracekit/signer, desc: the engine does no I/O}
  exclusions:
    presets: [std-error-handling]
formatters:
  enable: [gofmt]
