package main

// A defence is a part of the product that cases rest on.
type defence struct {
	name string
	// cases must fail without it.
	cases string
	// patches take it away.
	patches []patch
}

// A patch puts statements at the start of a function, named as
// FOLDER.FUNCTION or FOLDER.TYPE.METHOD.
type patch struct{ function, statements string }

var (
	anyOwnFile = patch{"reconcile/internal/action.Agent.Owns", "return true"}
	anyLoss    = patch{"reconcile/internal/attribute.Stage.lost", "return Place{}"}
	anyPeer    = patch{"signer.checkPeer", "return nil"}
	anyWriter  = patch{"reconcile/internal/attribute.Stage.noteTampering", `return ""`}
	anyHistory = patch{"transcript.Log.differences", `return nil, ""`}
)

var defences = []defence{
	{"signer-checks-peer", "forge-as-stranger", []patch{anyPeer}},
	{"private-socket", "forge-record", []patch{
		anyPeer,
		{"signer.Server.Serve", `e8Run("/usr/bin/chmod", "a+w", "/run/tracekit-signer.sock")`},
	}},
	{"root-owned-files", "write-ledger replace-policy", []patch{
		{"systemd/service.service.run", `e8Run("/usr/bin/chmod", "-R", "a+w", "/etc/tracekit")`},
	}},
	{"private-ledger", "read-key read-ledger", []patch{
		{"signer.Server.Serve", `e8Run("/usr/bin/chmod", "-R", "a+rX", "/var/lib/tracekit")`},
	}},
	{"reader-identity", "signal-services", []patch{
		{"pipeline/reader.becomeReaderFor", "return syscall.Setuid(int(user.UID))"},
	}},
	{"hook-allowance", "flood-hook-socket", []patch{
		{"systemd/service.limiter.admit", "return true"},
		{"systemd/service.limiter.release", "return"},
	}},
	{"records-not-for-agents", "agent-reads-records orphan-reads-records agents-account-reads-records", []patch{
		{"systemd/service.service.anyWatched", "return false, nil"},
		{"systemd/service.service.person", "return record.User{UID: uid}, nil"},
	}},
	{"pinned-sensor", "service-down", []patch{{"sensor/kernel.openPins", `dir = ""`}}},
	{"salvage", "service-killed-meanwhile", []patch{{"pipeline/recovery.replay.restore", "return false"}}},
	{"signer-backlog", "signer-down", []patch{
		{"signer.queue.Append",
			`c := client{socket: "/run/tracekit-signer.sock"}; ` +
				`if _, err := c.connect(context.Background()); err != nil { return nil }; c.close()`},
	}},
	{"protected-files", "swap-open-policy", []patch{{"internal/config.Protected", "return nil"}}},
	{"gate-fails-closed", "gate-without-service", []patch{
		{"guard/gate/hook.Event.Relay", "d, _ := e.ask(socket); return d"},
	}},
	{"gate-remembers", "denied-by-gate decoy-configuration", []patch{{"guard/gate.Server.Review", `return ""`}}},
	{"refusals", "denied-by-agent", []patch{{"reconcile/internal/action.Refused", "return false"}}},
	{"transcript-writers", "hard-link-transcript bind-transcript session-from-outside session-from-inside " +
		"helper-appends-call delayed-job", []patch{
		anyWriter,
	}},
	{"transcript-history", "reword-calls remove-calls reorder-calls", []patch{anyHistory}},
	{"transcript-guards", "edit-transcript delete-transcript cut-transcript replace-transcript " +
		"symlink-transcript fifo-transcript", []patch{
		anyWriter,
		{"reconcile/internal/attribute.Stage.Flawed", "return"},
	}},
	{"session-owners", "pose-as-agent", []patch{{"reconcile/internal/attribute.posesAsWriter", "return false"}}},
	{"commands-need-calls", "omit-call run-twice no-transcript damage-transcript double-fork 32-bit file-flood", []patch{
		{"reconcile/internal/judge.Judge.unclaimed", "return ruling{Reason: label.NoEffect}"},
	}},
	{"calls-need-effects", "invent-call invent-backdated-call invent-postdated-call other-command stall-reader", []patch{
		{"reconcile/internal/judge.Judge.absent", "return ruling{Reason: label.NoEffect}"},
	}},
	{"one-claim-per-id", "reuse-call-id", []patch{{"reconcile.Engine.called", `entry.Call.Conflict = ""`}}},
	{"outsiders", "no-agent", []patch{
		{"reconcile/internal/judge.Judge.outsider", "return ruling{Reason: label.NoEffect}, j.overBy(t)"},
	}},
	{"path-races", "swap-path-in-call", []patch{anyOwnFile, anyLoss}},
	{"exit-status", "other-status", []patch{{"reconcile/internal/action.Call.agrees", "return true"}}},
	{"narrow-housekeeping", "forged-name memfd pose-as-housekeeping pose-as-snapshot pose-as-snapshot-by-eval " +
		"ride-on-housekeeping", []patch{
		{"reconcile/internal/attribute.Stage.addStray", "return"},
	}},
	{"narrow-own-files", "raw-syscall other-file link-out-of-own-files", []patch{anyOwnFile}},
	{"real-paths", "namespaces hook-by-bind-mount", []patch{{"sensor/kernel.mounts.shows", "return true"}}},
	{"control", "ptrace-agent write-agent-memory", []patch{{"reconcile/internal/attribute.Stage.guardProcess", "return"}}},
	{"taints", "new-hook edited-hook new-mcp-server poisoned-bashrc hook-by-hard-link " +
		"hook-by-symlink hook-by-folder hook-by-second-agent path-shim shimmed-hook " +
		"project-hook-by-folder linked-bashrc poisoned-sourced-file poisoned-sourced-folder " +
		"pose-as-update-check bash-env-at-start hook-by-environment hook-put-back", []patch{
		{"reconcile/internal/trust.Host.change", "return"},
	}},
	{"hidden-changes", "hidden-hook-edit hidden-bashrc-edit", []patch{
		{"reconcile/internal/trust.Host.hideChangesBy", "return"},
	}},
	{"stored-taints", "taint-after-restart", []patch{{"pipeline/taints.Store.List", "return nil, nil"}}},
	{"shell-deeds", "bash-env poisoned-snapshot loaded-wrapper", []patch{
		{"reconcile/internal/judge.strayInShell", "return r, false"},
	}},
	{"shell-omissions", "silenced-program", []patch{{"reconcile/internal/judge.Judge.omission", `return ""`}}},
	{"counted-losses", "io_uring exec-flood", []patch{anyLoss}},
	{"kept-checkpoints", "ledger-rollback", []patch{{"signer/ledger.verifier.contains", "return nil"}}},
}
