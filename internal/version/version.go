// Package version names this build.
package version

import "runtime/debug"

// release is set by the linker when packages are built.
var release string

// String returns the release, or else what the Go tool knows of the source.
func String() string {
	if release != "" {
		return release
	}
	if build, ok := debug.ReadBuildInfo(); ok && build.Main.Version != "" {
		return build.Main.Version
	}
	return "(devel)"
}
