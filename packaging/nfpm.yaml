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
  - {src: "${STAGE}/usr/share/", dst: /usr/share/, expand: true}
scripts:
  postinstall: packaging/postinstall
  preremove: packaging/preremove
  postremove: packaging/postremove
