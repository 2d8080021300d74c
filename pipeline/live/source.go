package live

import (
	"bytes"
	"fmt"
	"os"
	"strconv"
	"strings"
	"time"

	"tracekit/internal/launch"
	"tracekit/pipeline"
	"tracekit/reconcile/profile"
	"tracekit/sensor"
	"tracekit/sensor/kernel"
)

// A Source gives effects as they happen. [kernel.Sensor] is one, and documents
// the methods. Any goroutine may call Flush and Stop.
type Source interface {
	Read([]sensor.Effect) (int, error)
	Flush()
	Stop()
	Watermark() time.Time
	Coverage() sensor.Coverage
	Resumed() bool
	Close() error
}

// Scope returns what a sensor must report to a pipeline that watches the users.
// With o.Tree it watches only what is started under it.
func Scope(o pipeline.Options, users ...launch.User) kernel.Options {
	scope := kernel.Options{EnvKeys: profile.EnvKeys(o.Profiles)}
	for _, user := range users {
		if !o.Tree {
			scope.UIDs = append(scope.UIDs, user.UID)
		}
		if o.Policy != nil {
			scope.Sensitive = append(scope.Sensitive, o.Policy.Sensitive(user.Home)...)
		}
	}
	return scope
}

const (
	// environTime bounds a read of a process's memory, which the process can make hang.
	environTime = 200 * time.Millisecond
	// statTick is the unit of a start time in /proc/PID/stat.
	statTick = 10 * time.Millisecond
)

// environ returns the environment that a process started with, or nil if it is gone.
func environ(id sensor.ProcessID) []string {
	read := make(chan []string, 1)
	go func() {
		text, _ := os.ReadFile(fmt.Sprintf("/proc/%d/environ", id.PID))
		if len(text) == 0 || !holdsPID(id) {
			read <- nil
			return
		}
		read <- strings.Split(strings.TrimSuffix(string(text), "\x00"), "\x00")
	}()
	select {
	case env := <-read:
		return env
	case <-time.After(environTime):
		return nil
	}
}

// holdsPID reports whether the pid is still this process's.
func holdsPID(id sensor.ProcessID) bool {
	const startField = 19 // counted from the field after the name
	stat, _ := os.ReadFile(fmt.Sprintf("/proc/%d/stat", id.PID))
	fields := bytes.Fields(stat[bytes.LastIndexByte(stat, ')')+1:])
	return len(fields) > startField && string(fields[startField]) == strconv.FormatUint(id.Start/uint64(statTick), 10)
}
