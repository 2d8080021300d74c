package notify

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"slices"
	"strings"
	"syscall"
	"time"

	"tracekit/internal/launch"
)

// A Command is a program and its arguments. It gets a notice as a line of JSON on its
// standard input, and never as an argument, where the watched party's text could run.
type Command []string

// Send runs the command.
func (c Command) Send(ctx context.Context, notice Notice) error {
	line, err := json.Marshal(notice)
	if err != nil {
		return err
	}
	cmd := exec.CommandContext(ctx, c[0], c[1:]...)
	cmd.Stdin = bytes.NewReader(append(line, '\n'))
	return run(cmd, nil)
}

func run(cmd *exec.Cmd, as *syscall.Credential) error {
	cmd.Dir, cmd.WaitDelay = "/", time.Second
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true, Credential: as}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
	_, err := cmd.Output()
	if exit, failed := errors.AsType[*exec.ExitError](err); failed {
		return fmt.Errorf("%s: %w: %.300s", cmd.Args[0], err, bytes.TrimSpace(exit.Stderr))
	}
	return err
}

// A Webhook is a URL to post each notice to, as JSON.
type Webhook string

// retryPauses come between the attempts to reach a webhook.
var retryPauses = []time.Duration{time.Second, 4 * time.Second}

// Send posts the notice, again if the server is out of reach or asks for that.
func (w Webhook) Send(ctx context.Context, notice Notice) error {
	body, err := json.Marshal(notice)
	if err != nil {
		return err
	}
	again, err := w.post(ctx, body)
	for _, pause := range retryPauses {
		if !again || ctx.Err() != nil {
			break
		}
		time.Sleep(pause)
		again, err = w.post(ctx, body)
	}
	return err
}

func (w Webhook) post(ctx context.Context, body []byte) (again bool, err error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, string(w), bytes.NewReader(body))
	if err != nil {
		return false, errors.New("the webhook is no URL")
	}
	request.Header.Set("Content-Type", "application/json")
	client := http.Client{CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	response, err := client.Do(request)
	if failure, ok := errors.AsType[*url.Error](err); ok {
		return true, fmt.Errorf("the webhook: %w", failure.Err) // without the URL, which may be a secret
	}
	if err != nil {
		return false, err
	}
	response.Body.Close()
	if status := response.StatusCode; status >= http.StatusMultipleChoices {
		again = status == http.StatusTooManyRequests || status >= http.StatusInternalServerError
		return again, fmt.Errorf("the webhook answers with the status %d", status)
	}
	return false, nil
}

// A Desktop shows each of its users their own alarms, while they have a session.
type Desktop []launch.User

// Send runs notify-send as the user.
func (d Desktop) Send(ctx context.Context, notice Notice) error {
	i := slices.IndexFunc(d, func(u launch.User) bool { return u.UID == notice.UID })
	bus := fmt.Sprintf("/run/user/%d/bus", notice.UID)
	if _, noSession := os.Stat(bus); i < 0 || noSession != nil {
		return nil
	}
	text := strings.ReplaceAll(notice.Text, `\`, `\\`) // notify-send expands escapes
	cmd := exec.CommandContext(ctx, "notify-send", "--app-name=tracekit", "--urgency=critical", "--", "tracekit", text)
	cmd.Env = []string{"DBUS_SESSION_BUS_ADDRESS=unix:path=" + bus, "LANG=C.UTF-8"}
	return run(cmd, &syscall.Credential{Uid: d[i].UID, Gid: d[i].GID})
}
