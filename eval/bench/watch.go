package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"time"

	"tracekit/internal/record"
	"tracekit/reconcile"
)

func init() { measurements = append(measurements, measurement{name: "watch", take: measureLongWatch}) }

const (
	busyProfile = `{name: busy, process: [{exe: ["**/bash"], argv: ["bash busy.sh"]}],
  messages: {files: ["*.jsonl"], tools: {bash: {kind: shell}}}}`
	// busyAgent makes a session of busyCalls calls.
	busyAgent = `for ((n = 0; n < 1000; n++)); do
	echo '{"role":"assistant","tool_calls":[{"id":"c'$n'","function":{"name":"bash","arguments":{"command":": '$n'"}}}]}'
	/bin/sh -c ": $n"
	echo '{"role":"tool","tool_call_id":"c'$n'","content":"{\"exit_code\":0}"}'
done >>$SESSION.jsonl`
	busyCalls = 1000
)

// measureLongWatch takes the peak memory of a watch and its reader, over a day's calls of a busy host.
func measureLongWatch(b *bench) ([]row, error) {
	home, sessions := filepath.Join(b.disk, "busy"), max(int(242**scale), 1)
	err := errors.Join(os.Mkdir(home, 0o755), os.Chown(home, int(b.uid), int(b.uid)),
		os.WriteFile(home+".yaml", []byte(busyProfile), 0o600), os.WriteFile(home+"/busy.sh", []byte(busyAgent), 0o644))
	if err != nil {
		return nil, err
	}
	watch := tracer{
		name: "tracekit", ready: "watching",
		script: `exec "$TRACEKIT" watch --user $U --home ` + home + ` --profile ../busy.yaml --ledger ledger -o verdicts`,
	}
	began := time.Now()
	cost, err := b.under(watch, func() (err error) {
		for session := 0; session < sessions && err == nil; session++ {
			agent := exec.Command("bash", "busy.sh")
			agent.Dir, agent.Env = home, []string{"HOME=" + home, "SHELL=/bin/sh", fmt.Sprint("SESSION=", session)}
			agent.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: b.uid, Gid: b.uid}}
			err = agent.Run()
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	took, confirmed := time.Since(began), 0
	err = record.LastVerdicts(b.output("ledger"), "", func(v *reconcile.Verdict) error {
		if v.Call != "" && v.Label == reconcile.Confirmed {
			confirmed++
		}
		return nil
	})
	work := fmt.Sprintf("watch, peak memory over %d calls", sessions*busyCalls)
	note := fmt.Sprintf("%.0f MiB with its reader, %.0f of them mapped files; %d confirmed; %.0f s of CPU in %.0f s",
		cost.rssMiB, cost.fileMiB, confirmed, cost.cpu.Seconds(), took.Seconds())
	return []row{{work, "64 MiB", cost.rssMiB / 64, 1, note}}, err
}
