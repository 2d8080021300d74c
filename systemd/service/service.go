// Package service is the two long-running processes of system mode: the signer,
// and the service that watches the configured users. Both take their settings
// from one configuration file, and run with or without systemd.
package service

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"reflect"
	"strings"
	"sync/atomic"
	"time"

	"tracekit/guard/gate"
	"tracekit/internal/config"
	"tracekit/internal/record"
	"tracekit/pipeline/live"
	"tracekit/pipeline/seen"
	"tracekit/pipeline/taints"
	"tracekit/reconcile"
	"tracekit/report/notify"
	"tracekit/sensor"
	"tracekit/sensor/kernel"
	"tracekit/signer"
	"tracekit/systemd"
)

// Mode names the service in its start records.
const Mode = "service"

const (
	// startTime is how long a reload may take, like a start.
	startTime = 5 * time.Minute
	// signerTime is how long a start waits for the signer, and logins with it.
	signerTime = 10 * time.Second
)

// A service outlives the watches that it runs, one for each configuration.
type service struct {
	log     *logger
	state   *stateFile
	metrics metrics
	notices *notify.Notifier
	gate    *gate.Server
	// settings are those in use, and watch is the watch at work, if any.
	settings atomic.Pointer[Settings]
	watch    atomic.Pointer[live.Watch]
	// sensor is that watch's source, for its goroutine alone.
	sensor *kernel.Sensor
}

// A Loader reads the settings as they now are.
type Loader func() (*Settings, error)

// Run watches the configured users until ctx ends. Each time reload receives,
// it calls load again, and takes up the result if that is valid and differs.
// The sensor stays attached in between, and after Run returns.
//
// Settings that come with an error lack some users, as when an account was
// removed or a directory service is not up yet. Run starts with the others.
func Run(ctx context.Context, load Loader, reload <-chan os.Signal) error {
	settings, err := load()
	if err != nil && (settings == nil || len(settings.Accounts) == 0) {
		return err
	}
	s := &service{log: newLogger(), gate: gate.NewServer("/")}
	s.gate.OnStop = s.stopReason()
	defer s.log.close()
	if err != nil {
		s.log.warn(fmt.Errorf("not every user is watched: %w", err))
	}
	if s.state, err = lockState(settings.Paths.State); err != nil {
		return err
	}
	defer s.state.close()
	hooks, err := systemd.Listen(settings.Paths.HookSocket, 0o666)
	if err != nil {
		return err
	}
	defer hooks.Close()
	s.notices = notify.New(s.log.warn)
	defer s.notices.Close()
	s.use(settings)
	go s.serveHooks(ctx, hooks)
	if socket, err := systemd.ListenAt(settings.Paths.PeopleSocket(), 0o666); err != nil {
		s.log.warn(fmt.Errorf("only root can read the records: %w", err))
	} else {
		defer socket.Close()
		go s.servePeople(ctx, socket)
	}
	answered := time.Now()
	go systemd.Watchdog(ctx, func() bool {
		w := s.watch.Load()
		if w == nil || w.Do(ctx, func() {}) != nil {
			return time.Since(answered) < startTime // between two watches
		}
		answered = time.Now()
		return true
	})

	for {
		watching, stop := context.WithCancel(ctx)
		next := make(chan *Settings, 1)
		go func(current *Settings) {
			next <- s.awaitChange(watching, current, load, reload)
			stop()
		}(settings)
		err := s.run(watching, settings)
		stop()
		settings = <-next
		if err != nil || ctx.Err() != nil {
			return err
		}
	}
}

func (s *service) use(settings *Settings) {
	s.settings.Store(settings)
	s.notices.Use(settings.senders()...)
	s.gate.Configure(settings.Pipeline.Policy.Gate)
}

// awaitChange returns the first valid settings that differ from current, or nil when ctx ends.
func (s *service) awaitChange(ctx context.Context, current *Settings, load Loader, reload <-chan os.Signal) *Settings {
	var retry <-chan time.Time
	if len(current.Accounts) < len(current.Users) {
		retry = time.Tick(10 * time.Second)
	}
	for {
		select {
		case <-ctx.Done():
			return nil
		case <-retry:
			if next, err := load(); err == nil && next.Paths == current.Paths {
				return next
			}
			continue
		case <-reload:
		}
		switch next, err := load(); {
		case err != nil:
			s.log.warn(fmt.Errorf("the configuration stays as it was: %w", err))
		case next.Paths != current.Paths:
			s.log.warn(errors.New("the configuration stays as it was: a change of paths needs a restart"))
		case reflect.DeepEqual(next.Pipeline.Config, current.Pipeline.Config) && next.webhook == current.webhook:
			s.log.info("the configuration has not changed")
		default:
			return next
		}
	}
}

// run is one watch, from the sensor's start to its stop.
func (s *service) run(ctx context.Context, settings *Settings) error {
	client, err := s.dialSigner(ctx, settings)
	if err != nil {
		return err
	}
	head, _ := client.Sync(context.WithoutCancel(ctx)) // nothing waits, so it cannot fail
	s.use(settings)
	o := settings.Pipeline
	o.Gate = s.gate.Review
	o.Records, o.Taints, o.Warn = record.NewWriter(client), taints.Open(settings.Paths.State), s.log.warn
	s.gate.SetMask(o.Records.Mask.Redactor)
	o.OnVerdict = seen.OnlyNews(func(v *reconcile.Verdict) error {
		s.metrics.verdict(v)
		s.log.verdict(v)
		s.notices.Verdict(v)
		return nil
	})
	source, err := kernel.Open(settings.scope())
	if err != nil {
		return errors.Join(err, o.Records.Close())
	}
	s.sensor = source
	options := live.Options{Pipeline: o, Source: source, Users: settings.Accounts}
	w, first, err := s.begin(options, settings.Paths.SignerSocket, head.Size)
	if err != nil {
		return errors.Join(err, o.Records.Close())
	}
	acks := s.startAcks(w, source, client, first)
	w.OnEffects = func(effects []sensor.Effect) {
		s.metrics.count(effects)
		acks.note(len(effects))
	}
	w.OnRound = func() { acks.note(0) }
	s.watch.Store(w)
	s.log.warn(s.state.enter(Recording))
	defer func() { s.log.warn(s.state.enter(Starting)) }()
	defer s.watch.Store(nil)
	defer context.AfterFunc(ctx, w.Stop)()
	defer s.serveMetrics(settings.Metrics)()

	var names []string
	for _, account := range settings.Accounts {
		names = append(names, account.Name)
	}
	s.log.ready(fmt.Sprintf("watching %s with %s hooks", strings.Join(names, ", "), w.Config.Hooks))
	return cmp.Or(w.Run(acks.finish), o.Records.Close())
}

// dialSigner waits a while for a signer that is starting too. If there is none
// at once it attaches the sensor, which then records until some service has one.
func (s *service) dialSigner(ctx context.Context, settings *Settings) (signer.Signer, error) {
	dial := func(patience time.Duration) (signer.Signer, error) {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), patience)
		defer cancel()
		return signer.Dial(ctx, settings.Paths.SignerSocket, signer.Options{Author: author, OnError: s.log.warn})
	}
	if client, err := dial(time.Second); err == nil {
		return client, nil
	}
	if err := s.attach(settings); err != nil {
		return nil, err
	}
	for deadline := time.Now().Add(signerTime); ; time.Sleep(100 * time.Millisecond) {
		client, err := dial(signerTime)
		if err == nil || ctx.Err() != nil || time.Now().After(deadline) {
			return client, err
		}
	}
}

// attach leaves the sensor at work with no one to read it.
func (s *service) attach(settings *Settings) error {
	unread, err := kernel.Open(settings.scope())
	if err != nil {
		return err
	}
	if state := s.state.last; !unread.Resumed() {
		state.Detached = true
		err = s.state.write(state)
	}
	s.log.info("the sensor is recording, and waits for the signer")
	return cmp.Or(unread.Close(), err)
}

// Detach removes the sensor that a service left attached.
func Detach(paths config.Paths) error {
	if _, phase, _ := ReadState(paths.State); phase != Stopped {
		return errors.New("the service is still running: stop it first")
	}
	return kernel.Unpin(paths.Pins)
}
