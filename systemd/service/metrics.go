package service

import (
	"fmt"
	"io"
	"net"
	"net/http"
	"sync/atomic"
	"time"

	"golang.org/x/net/netutil"

	"tracekit/reconcile"
	"tracekit/sensor"
)

var labels = [...]reconcile.Label{reconcile.Confirmed, reconcile.Gap, reconcile.None, reconcile.Unevaluable}

// metrics count what the service has done since it started. They name no user
// and no action, because anyone on the host can read them.
type metrics struct {
	effects                 [sensor.Stop + 1]atomic.Uint64
	verdicts                [len(labels)]atomic.Uint64
	findings, lost, refused atomic.Uint64
	failing                 atomic.Bool
}

func (m *metrics) count(effects []sensor.Effect) {
	for i := range effects {
		e := &effects[i]
		m.effects[e.Kind].Add(1)
		if e.Kind == sensor.Loss {
			m.lost.Add(e.Count)
		}
	}
}

func (m *metrics) verdict(v *reconcile.Verdict) {
	for i, label := range labels {
		if v.Label == label && v.Final() {
			m.verdicts[i].Add(1)
			m.findings.Add(uint64(len(v.Findings)))
		}
	}
}

// write prints the metrics in Prometheus's text format.
func (m *metrics) write(w io.Writer) {
	heading := func(name, kind, help string) {
		fmt.Fprintf(w, "# HELP tracekit_%s %s\n# TYPE tracekit_%s %s\n", name, help, name, kind)
	}
	single := func(name, kind, help string, value uint64) {
		heading(name, kind, help)
		fmt.Fprintf(w, "tracekit_%s %d\n", name, value)
	}
	heading("effects_total", "counter", "Effects read from the sensor.")
	for kind := sensor.Fork; kind <= sensor.Control; kind++ {
		fmt.Fprintf(w, "tracekit_effects_total{kind=%q} %d\n", kind, m.effects[kind].Load())
	}
	heading("verdicts_total", "counter", "Verdicts issued, pending ones aside.")
	for i, label := range labels {
		fmt.Fprintf(w, "tracekit_verdicts_total{label=%q} %d\n", label, m.verdicts[i].Load())
	}
	single("findings_total", "counter", "Findings on those verdicts.", m.findings.Load())
	single("effects_lost_total", "counter", "Effects that the sensor dropped.", m.lost.Load())
	single("hooks_refused_total", "counter", "Hook requests refused for their rate or size.", m.refused.Load())
	var writable uint64
	if !m.failing.Load() {
		writable = 1
	}
	single("ledger_writable", "gauge", "1 while the signer is storing records.", writable)
}

// serveMetrics serves the metrics at address, if there is one, until stop is
// called. Any user can take a loopback port first, so a failure is only logged.
func (s *service) serveMetrics(address string) (stop func()) {
	if address == "" {
		return func() {}
	}
	listener, err := net.Listen("tcp", address)
	if err != nil {
		s.log.warn(fmt.Errorf("no metrics: %w", err))
		return func() {}
	}
	mux := http.NewServeMux()
	mux.HandleFunc("GET /metrics", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "text/plain; version=0.0.4")
		s.metrics.write(w)
	})
	const patience = 2 * time.Second
	server := &http.Server{Handler: mux, ReadTimeout: patience, WriteTimeout: patience, MaxHeaderBytes: 8 << 10}
	server.SetKeepAlivesEnabled(false)
	go func() { _ = server.Serve(netutil.LimitListener(listener, 8)) }()
	return func() { server.Close() }
}
