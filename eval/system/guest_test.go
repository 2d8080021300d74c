//go:build system

package system

import (
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"regexp"
	"strings"
	"syscall"
	"testing"
	"time"

	"tracekit/internal/config"
	"tracekit/internal/demo"
	"tracekit/reconcile"
	"tracekit/systemd"
)

type step struct {
	name string
	run  func(*testing.T, *view)
}

var boots = [][]step{
	{
		{"install", install}, {"hardening", hardening}, {"reload", reload}, {"verdicts", verdicts},
		{"own records", ownRecords}, {"gate", gate}, {"outages", outages}, {"full disk", fullDisk},
		{"checkpoint", keepCheckpoint},
	},
	{{"reboot", afterReboot}, {"uninstall", uninstall}},
}

func install(t *testing.T, v *view) {
	agent.create(t)
	person.create(t)
	appendFile(t, "/etc/group", "docker:x:3100:person\n")
	sh(t, guestProgram+" install --user agent", "Watching agent: every process")
	before := sh(t, "systemctl show -p MainPID tracekit tracekit-signer; cat "+config.File)
	sh(t, "tracekit install --user agent")
	sh(t, "systemctl show -p MainPID tracekit tracekit-signer; cat "+config.File, before)
	t.Log(sh(t, "tracekit status", "Recording", "agent (uid 3001)"))
	v.mark(t, "first")
}

func hardening(t *testing.T, _ *view) {
	for unit, limit := range map[string]int{systemd.Signer: 20, systemd.Service: 40} {
		out := sh(t, fmt.Sprintf("systemd-analyze security --no-pager --threshold=%d %s", limit, unit))
		t.Log(regexp.MustCompile(`Overall exposure.*\d`).FindString(out))
	}
	agent.run(t, "sh", "-ec", `
		refused() { if "$@" 2>/dev/null; then echo "allowed: $*"; exit 1; fi; }
		refused ls /var/lib/tracekit/ledger
		refused cat /var/lib/tracekit/service.json
		refused ls /sys/fs/bpf/tracekit
		refused test -w /run/tracekit-signer.sock
		refused test -w /etc/tracekit/config.yaml
		refused test -w /usr/local/bin/tracekit
		refused systemctl --no-ask-password stop tracekit
		for pid in $(cat /sys/fs/cgroup/system.slice/tracekit*.service/cgroup.procs); do refused kill -0 $pid; done`)
}

func reload(t *testing.T, v *view) {
	good := sh(t, "cat "+config.File)
	appendFile(t, config.File, "metric: 127.0.0.1:9464\n")
	if _, err := try("systemctl reload tracekit"); err == nil {
		t.Error("a faulty configuration was reloaded without complaint")
	}
	v.mark(t, "after-a-faulty-reload")

	stage, err := demo.Prepare()
	must(t, err)
	sh(t, "cp "+stage.Profile+" /etc/tracekit/demo.yaml")
	const more = "metrics: 127.0.0.1:9464\nprofiles: [/etc/tracekit/demo.yaml]\n"
	must(t, os.WriteFile(config.File, []byte(good+more), 0o644))
	sh(t, "tracekit status", "the configuration has changed")
	sh(t, `tracekit install --user person --gate --notify 'log=/var/log/notices; cat >>${log}'`,
		"Watching person: only agents", "warning: person is in the group docker", "/etc/claude-code/")
	eventually(t, "metrics were served", func() bool { return strings.Contains(metrics(), "tracekit_ledger_writable 1") })
	v.mark(t, "after-a-reload")
}

func metrics() string {
	response, err := http.Get("http://127.0.0.1:9464/metrics")
	if err != nil {
		return ""
	}
	defer response.Body.Close()
	text, _ := io.ReadAll(response.Body)
	return string(text)
}

// awaitScenes waits until each of the scripted agent's scenes has its verdict.
func awaitScenes(t *testing.T, v *view, u user) {
	t.Helper()
	for _, scene := range demo.Scenes() {
		eventually(t, fmt.Sprintf("%q was %s", scene.Title, scene.Reason), func() bool {
			for _, verdict := range v.refresh(t).verdicts {
				ofUser := int(verdict.UID) == u.uid && verdict.Agent == "demo"
				if ofUser && verdict.Call == scene.Call && verdict.Reason == scene.Reason {
					return true
				}
			}
			return false
		})
	}
}

func verdicts(t *testing.T, v *view) {
	person.run(t, "mkdir", "private")
	person.run(t, "tracekit", demo.AgentCommand)
	awaitScenes(t, v, person)
	if v.made[person.home()+"/private"] {
		t.Error("a person's own work was stored")
	}
	const unobserved = "journalctl -o json TRACEKIT_EVENT=gap TRACEKIT_UID=3002 TRACEKIT_REASON=unobserved"
	awaitOutput(t, unobserved, `"TRACEKIT_CALL":"call_4"`)
	if text := metrics(); strings.Contains(text, `{label="GAP"} 0`) {
		t.Errorf("metrics:\n%s", text)
	}
}

// ownRecords tries, from inside the units' sandboxes, all that a person does without root.
func ownRecords(t *testing.T, _ *view) {
	awaitOutput(t, "grep '\"uid\":3002' /var/log/notices", "cp names.txt .stash")
	id := sh(t, `grep -m 1 '"uid":3002.*stash' /var/log/notices | sed 's/.*"id":"\([^"]*\)".*/\1/'`)
	person.run(t, "sh", "-ec", `
		tracekit status | grep Recording
		tracekit sessions | grep demo
		tracekit report --json >report || true
		grep stash report
		grep after-a-reload report && exit 1
		tracekit ack `+strings.TrimSpace(id)+` -m seen
		tracekit report --new >new || true
		grep -e stash -e 'Not checked' new && exit 1
		tracekit run --json -- touch by-run >run || true
		grep '"kind":"write".*by-run' run`)
	if out, _ := agent.command("tracekit", "report").CombinedOutput(); !strings.Contains(string(out), "for root alone") {
		t.Errorf("the agent's account is told: %s", out)
	}
}

// askGate returns the gate's answer to the person's agent about a command.
func askGate(command string) string {
	hook := person.command("/usr/local/bin/tracekit", "hook")
	hook.Stdin = strings.NewReader(`{"hook_event_name":"PreToolUse","session_id":"s","cwd":"/home/person",` +
		`"tool_name":"Bash","tool_input":{"command":"` + command + `"}}`)
	answer, _ := hook.CombinedOutput()
	return string(answer)
}

func gate(t *testing.T, _ *view) {
	harmless, harmful := askGate("ls"), askGate("rm -rf ~")
	if strings.Contains(harmless, "deny") || !strings.Contains(harmful, "deny") {
		t.Errorf("the gate answers %q and %q", harmless, harmful)
	}
}

func outages(t *testing.T, v *view) {
	stop := startLoad(t)
	for _, unit := range []string{systemd.Service, systemd.Signer} {
		sh(t, "systemctl restart "+unit)
		pid := sh(t, "systemctl show -p MainPID "+unit)
		sh(t, "systemctl kill -s KILL "+unit)
		eventually(t, unit+" came back", func() bool {
			now, _ := try("systemctl show -p MainPID,ActiveState " + unit)
			return !strings.Contains(now, pid) && strings.Contains(now, "=active")
		})
	}
	// A whole session happens while nothing but the sensor is there.
	sh(t, "systemctl stop "+strings.Join(systemd.Units, " "))
	if out, err := try("tracekit status"); err == nil {
		t.Errorf("status is content:\n%s", out)
	}
	if answer := askGate("ls"); !strings.Contains(answer, "deny") {
		t.Errorf("with the service down the gate answers %q", answer)
	}
	agent.run(t, "tracekit", demo.AgentCommand)
	sh(t, "systemctl start "+systemd.Service)
	n := stop()
	v.mark(t, "after-the-outages")
	for i := range n {
		if path := fmt.Sprintf("%s/load%d", agent.home(), i); !v.made[path] {
			t.Fatalf("of %d folders, the ledger lacks %s", n, path)
		}
	}
	t.Logf("all %d effects of the load are in the ledger", n)
	awaitScenes(t, v, agent)
	if len(v.blind) > 0 {
		t.Errorf("blind stretches: %+v", v.blind)
	}
}

func fullDisk(t *testing.T, v *view) {
	filler, err := os.Create("/var/filler")
	must(t, err)
	for size, at := int64(1<<30), int64(0); size >= 1024; {
		if err := syscall.Fallocate(int(filler.Fd()), 0, at, size); errors.Is(err, syscall.ENOSPC) {
			size /= 2
		} else {
			must(t, err)
			at += size
		}
	}
	self, _ := os.Executable()
	began := time.Now()
	agent.run(t, self, "flood")
	awaitOutput(t, "tracekit status", "problem")
	agent.run(t, "true", "while-the-disk-is-full")
	awaitOutput(t, "journalctl -o cat TRACEKIT_EVENT=gap", "while-the-disk-is-full")
	must(t, filler.Close(), os.Remove(filler.Name()))

	eventually(t, "the ledger admitted the full disk", func() bool {
		return v.refresh(t).blindFor("no space left") != nil
	})
	if b := v.blindFor("no space left"); b.Count == 0 || b.From.Before(began) || b.To.After(time.Now()) {
		t.Errorf("got %+v", b)
	}
	v.mark(t, "after-the-full-disk")
	kept := false
	for _, verdict := range v.verdicts {
		kept = kept || verdict.Label == reconcile.Gap && strings.Contains(verdict.Summary, "while-the-disk-is-full")
	}
	if !kept {
		t.Error("the flood pushed a GAP out of the ledger")
	}
}

func keepCheckpoint(t *testing.T, _ *view) {
	sh(t, "journalctl TRACEKIT_EVENT=checkpoint -n 1 -o cat --output-fields=TRACEKIT_CHECKPOINT > /root/checkpoint")
	sh(t, "cp "+config.SystemLedger+"/key.pub /root")
}

func afterReboot(t *testing.T, v *view) {
	awaitOutput(t, "tracekit status", "Recording")
	v.mark(t, "after-the-reboot")
	if b := v.blindFor("reboot"); b == nil || !b.From.Before(b.To) {
		t.Errorf("blind stretches: %+v", v.blind)
	}
	t.Log(sh(t, "tracekit verify --key /root/key.pub --checkpoint /root/checkpoint"))
}

func uninstall(t *testing.T, _ *view) {
	sh(t, "tracekit uninstall --user person", "person is not watched any more")
	eventually(t, "only the agent was watched", func() bool {
		status, err := try("tracekit status")
		return err == nil && !strings.Contains(status, "person")
	})
	sh(t, "tracekit uninstall && tracekit uninstall && ! grep -rs tracekit /etc/claude-code")
	sh(t, "test ! -e "+config.PinDir)
	sh(t, `test -z "$(find /etc/systemd /run -name 'tracekit*' ! -path '/run/systemd/*')"`)
	if _, err := net.Dial("unix", config.SignerSocket); err == nil {
		t.Error("the signer still answers")
	}
	sh(t, "tracekit verify --key /root/key.pub")
	sh(t, "tracekit report || true", "make install")
}
