name: tracekit
arch: ${ARCH}
version: ${VERSION}
maintainer: The tracekit maintainers
license: Apache-2.0
section: admin
description: |
  Check that a coding agent did what its transcript says
  tracekit records what a coding agent's processes do, sets that against the
  agent's transcript, and keeps both in a signed ledger.
contents:
  - {src: "${STAGE}/usr/bin/*", dst: /usr/bin/, expand: true}
  - {src: "${STAGE}/usr/lib/systemd/system/*", dst: /usr/lib/systemd/system/, expand: true}
  - {src: "${STAGE}/usr/share/man/man1/*", dst: /usr/share/man/man1/, expand: true}
  - {src: "${STAGE}/usr/share/bash-completion/completions/*", dst: /usr/share/bash-completion/completions/, expand: true}
  - {src: "${STAGE}/usr/share/zsh/vendor-completions/*", dst: /usr/share/zsh/vendor-completions/, expand: true}
  - {src: "${STAGE}/usr/share/fish/vendor_completions.d/*", dst: /usr/share/fish/vendor_completions.d/, expand: true}
  - {src: "${STAGE}/usr/share/doc/tracekit", dst: /usr/share/doc/tracekit, type: tree, expand: true}
scripts:
  postinstall: packaging/postinstall
  preremove: packaging/preremove
  postremove: packaging/postremove
