package fleet

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/nats-io/jwt/v2"
	"github.com/nats-io/nkeys"

	"tracekit/internal/atomicfile"
)

// Drop ends a host's enrolment, and has the servers refuse every credential that
// it was given. Its mirror stays. After a failure it can be repeated.
func Drop(dir, host, servers string) error {
	if !validHost(host) {
		return fmt.Errorf("%q is not a host name", host)
	}
	var a *authority
	if err := locked(dir, func() (err error) {
		if a, err = readAuthority(dir); err == nil {
			err = a.revoke(dir, host)
		}
		return err
	}); err != nil {
		return err
	}
	if err := os.Remove(keyPath(dir, host)); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if err := a.announce(servers); err != nil {
		return fmt.Errorf("collectors now ignore %s, but the servers still take its credentials; "+
			"drop it again when they answer: %w", host, err)
	}
	return nil
}

// issuedPath names the file that lists the public keys of a host's credentials.
func issuedPath(dir, host string) string { return filepath.Join(dir, issuedDir, host) }

func noteIssued(dir, host, key string) error {
	issued, err := os.ReadFile(issuedPath(dir, host))
	if errors.Is(err, fs.ErrNotExist) {
		err = os.MkdirAll(filepath.Join(dir, issuedDir), 0o750)
	}
	if err != nil {
		return err
	}
	return atomicfile.Write(issuedPath(dir, host), append(issued, key+"\n"...), 0o640)
}

// revoke lists the host's keys in the account's claims, and keeps those.
func (a *authority) revoke(dir, host string) error {
	issued, err := os.ReadFile(issuedPath(dir, host))
	if err != nil {
		return fmt.Errorf("%s was not enrolled here: %w", host, err)
	}
	operator, err := nkeys.FromSeed([]byte(a.OperatorSeed))
	if err != nil {
		return fmt.Errorf("%s lacks the key that revokes: %w", authorityFile, err)
	}
	claims, err := jwt.DecodeAccountClaims(a.Account)
	if err != nil {
		return err
	}
	for key := range strings.FieldsSeq(string(issued)) {
		claims.RevokeAt(key, time.Now().AddDate(certificateYears, 0, 0)) // whatever the clock said when it was issued
	}
	// A server keeps the later of two versions, and tells them apart by the second.
	time.Sleep(min(time.Until(time.Unix(claims.IssuedAt+1, 0)), time.Second))
	if a.Account, err = claims.Encode(operator); err != nil {
		return err
	}
	data, _ := json.MarshalIndent(a, "", "  ") // plain data
	return atomicfile.Write(filepath.Join(dir, authorityFile), data, 0o600)
}

// announce gives the servers the account's claims. One that is down gets them from the others.
func (a *authority) announce(servers string) error {
	file, _, err := a.issueAs(a.SystemSeed, "administrator", jwt.Permissions{})
	if err != nil {
		return err
	}
	administrator, err := parseCredentials(file)
	if err != nil {
		return err
	}
	stream, err := administrator.connect(servers)
	if err != nil {
		return err
	}
	defer stream.Conn().Close()
	answer, err := stream.Conn().Request("$SYS.REQ.CLAIMS.UPDATE", []byte(a.Account), 10*requestTimeout)
	if err != nil {
		return err
	}
	var result struct{ Error *struct{ Description string } }
	if err = json.Unmarshal(answer.Data, &result); result.Error != nil {
		err = errors.New(result.Error.Description)
	}
	return err
}
