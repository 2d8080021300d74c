package reconcile

import "time"

// How long the engine waits.
const (
	// pendingAfter is when a waiting action shows as pending.
	pendingAfter = 30 * time.Second
	// defaultWait is how long a call may trail its process, if the profile is silent.
	defaultWait = time.Minute
	// launcherWait is how long a process may take to start an agent.
	launcherWait = 10 * time.Minute
	// batchSkew is how far a log's times may be from a transcript's.
	batchSkew = 5 * time.Second
	// startLag is how long after its result a background command may start, and
	// how long before its first record any other.
	startLag = 2 * time.Second
	// clockSlack is how far a process may lie outside the times of its call.
	// Agents stamp some records well before or after the deed.
	clockSlack = 10 * time.Second
	// idleEnd is when a silent process counts as ended, if exits are not covered.
	idleEnd = time.Minute
)

// The size of each table. What overflows is settled at once, and is a loss if
// that costs evidence.
const (
	maxProcesses = 1 << 16
	maxGone      = 1 << 10
	maxWaiting   = 1 << 12 // per agent, of each kind of action; per user, of calls
	maxAgents    = 1 << 8  // per user, that have ended
	maxFiles     = 1 << 14 // per user, of transcripts and of set-up files
	maxSettled   = 1 << 16 // ids of settled calls, to know their copies
	maxLosses    = 1 << 10
	maxRecent    = 1 << 7  // effects kept for a later call to claim
	maxHook      = 1 << 17 // bytes of a hook's command: the kernel takes no longer argument
	maxTurns     = 1 << 5  // confirmed calls whose order a new one is held against
	maxStrays    = 8
)

// keepLast appends v and drops the oldest value beyond limit.
func keepLast[T any](list []T, v T, limit int) []T {
	if len(list) >= limit {
		list = append(list[:0], list[1:]...)
	}
	return append(list, v)
}
