package live

import (
	"slices"
	"time"

	"tracekit/internal/launch"
	"tracekit/pipeline"
	"tracekit/pipeline/places"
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
	scope := kernel.Options{EnvKeys: slices.Concat(profile.EnvKeys(o.Profiles), places.EnvKeys(o.Profiles))}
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

func newFinder(o Options) *places.Finder {
	homes := map[uint32]string{}
	for _, user := range o.Users {
		homes[user.UID] = user.Home
	}
	return places.NewFinder(o.Pipeline.Profiles, homes, profile.EnvKeys(o.Pipeline.Profiles))
}
