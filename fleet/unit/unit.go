// Package unit holds the shipper's optional systemd unit, for an installer that
// must not depend on NATS.
package unit

import _ "embed"

// Ship is the text of tracekit-ship.service.
//
//go:embed tracekit-ship.service
var Ship string
