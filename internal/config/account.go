package config

import "tracekit/internal/launch"

// LookupAccount is [launch.Lookup].
func LookupAccount(name string) (launch.User, error) { return launch.Lookup(name) }
