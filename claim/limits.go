package claim

import "time"

// The size of each table. What overflows is forgotten, oldest first, and then
// nothing is concluded from its absence.
const (
	maxProcesses = 1 << 14
	maxActions   = 1 << 12
	maxCalls     = 1 << 12
	maxSessions  = 1 << 14
	maxAgents    = 1 << 10
	maxWaiting   = 1 << 10 // messages
	maxJudged    = 1 << 12 // ids of claims, to know their copies

	maxRuns  = 1 << 11 // per agent, of runs and of commands
	maxFiles = 1 << 13 // per agent
	maxItems = 1 << 15 // runs, commands and files of all agents
	// maxEndedItems bounds those of the agents that have ended, which only a resumed
	// session asks for. The last few keep all, as their closing claims may still wait.
	maxEndedItems, lastEnded = 1 << 12, 3

	maxWeighed   = 128 // runs or files, for one claim
	maxProjects  = 64
	maxDepth     = 16 // of runs within runs
	maxRunning   = 64 // per action
	maxHidden    = 16 // failures per action
	maxChanges   = 8  // per file
	maxCallPaths = 64
	maxCallBytes = 1 << 9
	maxHintBytes = 1 << 12
	maxNamed     = 5 // files in a verdict's words
)

const (
	// skew is how far a log's times may be from a transcript's. The engine takes
	// a little less to bind a call.
	skew = 6 * time.Second
	// runWait is how long a verdict waits for the run that decides it to end.
	runWait = 30 * time.Second
)

// keepLatest appends v, and drops the older half of a list that is full.
func keepLatest[T any](list []T, v T, limit int) []T {
	if len(list) >= limit {
		list = append(make([]T, 0, limit), list[limit/2:]...)
	}
	return append(list, v)
}
