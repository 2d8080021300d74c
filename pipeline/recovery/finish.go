package recovery

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"golang.org/x/sys/unix"

	"tracekit/internal/config"
	"tracekit/internal/launch"
	"tracekit/internal/record"
	"tracekit/internal/tail"
	"tracekit/pipeline"
	"tracekit/pipeline/places"
	"tracekit/pipeline/reader"
	"tracekit/pipeline/taints"
	"tracekit/reconcile"
	"tracekit/reconcile/profile"
	"tracekit/sensor"
	"tracekit/signer/ledger"
)

const (
	// Mode names the work of [Finish] in its start record.
	Mode = "recovery"
	// writingTime is how long the engine lets a living agent take to write a call down.
	writingTime = 10 * time.Second
)

// Finish judges each run of this host that left a [Trail] in the ledger in dir and
// is dead. It appends the verdicts that are missing, a blind stretch and the stop.
// It leaves alone a ledger that is another user's or is being written: readers tell
// of a run without a stop anyway. With no trail it costs one listing of dir.
func Finish(dir string) error { return FinishWith(dir, reader.StartProcess) }

// FinishWith is [Finish] with readers from dial.
func FinishWith(dir string, dial reader.Dial) (err error) {
	entries, _ := os.ReadDir(dir) // reading the ledger says what is wrong with it
	for _, entry := range entries {
		path := filepath.Join(dir, entry.Name())
		if !strings.HasPrefix(entry.Name(), trailPrefix) || config.Protected(path) != nil {
			continue
		}
		if failure := finishTrail(path, dial); failure != nil && !errors.Is(failure, ledger.ErrLocked) {
			err = errors.Join(err, fmt.Errorf("judge the unfinished run of %s: %w", path, failure))
		}
	}
	return err
}

func finishTrail(path string, dial reader.Dial) error {
	file, err := os.OpenFile(path, os.O_RDWR, 0)
	if err != nil {
		return nil // it is gone, or the ledger cannot be written
	}
	defer file.Close()
	if unix.Flock(int(file.Fd()), unix.LOCK_EX|unix.LOCK_NB) != nil {
		return nil // the run, or another Finish, is at work
	}
	if _, err := os.Stat(path); err != nil {
		return nil // that one has just finished
	}
	f := finisher{dir: filepath.Dir(path), dial: dial}
	if err := json.NewDecoder(file).Decode(&f.trailFile); err != nil {
		return errors.Join(err, os.Remove(path))
	}
	if host, _ := os.Hostname(); host != f.Start.Host {
		return nil // a copy of another host's ledger
	}
	if err := f.finish(); err != nil {
		return err
	}
	return os.Remove(path)
}

type finisher struct {
	trailFile
	dir     string
	dial    reader.Dial
	readers []*reader.Client
}

func (f *finisher) finish() error {
	o, unfit := f.options()
	var err error
	if o.Records, err = pipeline.OpenExactly(f.dir, "", nil); err != nil {
		return err
	}
	defer o.Records.Close()
	p, err := pipeline.New(o)
	if err != nil {
		return err
	}
	r := newReplay(p, f.Milestone.Time)
	r.lastResortsOnly = unfit != nil
	f.startReaders(r)
	defer func() {
		for _, client := range f.readers {
			client.Stop()
		}
	}()
	f.catchUp(r)
	r.begin(f.Milestone, f.Coverage)
	stopped := false
	unread := f.records(func(stored *record.Record) error {
		stopped = stopped || stored.Stop != nil
		r.take(stored)
		return nil
	})
	if stopped || unread != nil {
		return cmp.Or(p.Close(nil), o.Records.Close(), unread)
	}
	written := awaitAgents(r)
	f.catchUp(r) // which also brings the settings that the agents were started with
	r.lastResortsOnly = r.lastResortsOnly || r.lacksCalls()
	agents := r.Engine.OldestAgent()
	r.stopWatching(written)
	r.close()

	run := f.Start.Run
	blind := record.Blind{Run: run, From: r.to, To: time.Now(), Agents: agents}
	blind.Cause = "tracekit " + f.Start.Mode + " was killed, or its ledger was full"
	if f.Coverage.Tree { // it would have ended with its command
		blind.To = r.lastCall()
	}
	closing := errors.Join(o.Records.Blind(blind), o.Records.Stop(record.Stop{Run: run, Time: blind.To}))
	return cmp.Or(closing, p.Close(nil), o.Records.Close())
}

// awaitAgents returns a time up to which the agents have written down what they
// did, once that is well after the last effect. An agent that has ended writes no more.
func awaitAgents(r *replay) time.Time {
	written := r.to.Add(writingTime)
	deadline := time.Now().Add(min(time.Until(written), writingTime)) // the clock may have stepped
	for _, e := range r.Engine.Living() {
		isAgent := profile.Recognise(r.Profiles, &e) != nil
		for isAgent && places.Lives(e.Process) && time.Now().Before(deadline) {
			time.Sleep(writingTime / 100)
		}
	}
	if now := time.Now(); now.After(written) {
		return now
	}
	return written
}

// options returns those of the dead run. If its profiles or its policy can no longer
// be read, they come with that error, and are good only for storing.
func (f *finisher) options() (pipeline.Options, error) {
	o, err := pipeline.Load(Mode, f.Config.Profiles, f.Config.Policy)
	o.Config.NoClaims = f.Config.NoClaims
	o.Config.Users, o.Live, o.Taints = f.Config.Users, true, taints.OfLedger(f.dir)
	o.OnVerdict = func(*reconcile.Verdict) error { return nil }
	o.OnAgent = func(agent tail.Launch, _ sensor.ProcessID) {
		if !agent.Nested {
			agent.Env = f.Config.Env
		}
		for _, client := range f.readers {
			client.Launched(agent)
		}
	}
	return o, err
}

func (f *finisher) startReaders(r *replay) {
	reading := r.Reading()
	reading.Since = f.Milestone.Time.Add(-reader.CallLag)
	for _, watched := range f.Config.Users {
		user, err := launch.Lookup(fmt.Sprint(watched.UID))
		user.Home = watched.Home
		spec := reader.Spec{User: user, Options: reading}
		client := &reader.Client{Spec: spec, Dial: f.dial, Emit: r.entry, Wake: func() {}}
		if err != nil || client.Start() != nil {
			r.lastResortsOnly = true
			continue
		}
		f.readers = append(f.readers, client)
	}
}

func (f *finisher) catchUp(r *replay) {
	for _, client := range f.readers {
		if err := client.CatchUp(); err != nil {
			r.lastResortsOnly = true
		}
	}
}

// records gives fn what the dead run stored since its milestone.
func (f *finisher) records(fn func(*record.Record) error) error {
	return (&ledger.Cursor{Dir: f.dir, From: f.From}).Batches(func(b *ledger.Stored) error {
		if !strings.HasPrefix(b.ID(), f.Start.Run+".") {
			return nil
		}
		return b.Records(record.Decoding(fn))
	})
}
