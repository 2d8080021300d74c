package bind

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"tracekit/reconcile/internal/action"
	"tracekit/reconcile/internal/files"
	"tracekit/sensor"
)

// A ClaimedPath is one file that a file tool says it wrote or removed.
type ClaimedPath struct {
	// Names are the one given, that one with links resolved when the call was
	// read, and that one as the links made under watch may have changed it.
	Names   [3]string
	Removed bool
}

// claimedPaths returns the files that a call lists.
func claimedPaths(c *action.Call) (paths []ClaimedPath) {
	for _, change := range c.Changes {
		from := namesOf(c, change.Path, change.Real)
		switch {
		case change.To != "" && change.To != change.Path:
			paths = append(paths, ClaimedPath{Names: namesOf(c, change.To, change.RealTo)}, ClaimedPath{from, true})
		case from[0] != "/dev/null": // which no source records
			paths = append(paths, ClaimedPath{from, change.Removed})
		}
	}
	return paths
}

func namesOf(c *action.Call, given, resolved string) [3]string {
	given = path.Clean(given)
	return [3]string{given, resolved, c.Account.Files.Resolve(given, c.Window())}
}

// Given returns the name that the call gives.
func (p ClaimedPath) Given() string { return p.Names[0] }

// WouldShow reports whether a log that does not vouch for file effects would hold an agent's write of the path.
func (p ClaimedPath) WouldShow(a *action.Agent) bool {
	return a != nil && !p.Removed && a.WouldShow(cmp.Or(p.Names[1], p.Names[2]))
}

func (p ClaimedPath) is(file string, partial bool) bool {
	return slices.ContainsFunc(p.Names[:], func(name string) bool { return files.Means(name, file, partial) })
}

// metBy reports whether a change is the claimed write or removal.
func (p ClaimedPath) metBy(c *action.FileChange) bool {
	if p.Removed {
		return p.is(c.Removed, c.Partial)
	}
	return action.GivesContent(&c.Last) && p.is(c.Wrote, c.Partial)
}

// servedBy reports whether a change prepared the claimed write: it made a folder for the file, or set its mode.
func (p ClaimedPath) servedBy(c *action.FileChange) bool {
	switch {
	case p.Removed:
		return false
	case c.Last.Kind == sensor.Chmod:
		return p.is(c.Wrote, c.Partial)
	}
	return c.IsFolder() && slices.ContainsFunc(p.Names[:], func(name string) bool {
		loose := c.Partial || !path.IsAbs(name)
		return strings.HasPrefix(name, c.Wrote+"/") || loose && strings.Contains("/"+name, "/"+files.Base(c.Wrote)+"/")
	})
}

// accountFor reports whether the claimed paths explain all that a change did.
func accountFor(paths []ClaimedPath, c *action.FileChange) bool {
	met := func(removed bool) bool {
		return slices.ContainsFunc(paths, func(p ClaimedPath) bool {
			return p.Removed == removed && (p.metBy(c) || p.servedBy(c))
		})
	}
	return (c.Wrote == "" || met(false)) && (c.Removed == "" || met(true))
}
