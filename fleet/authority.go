package fleet

import (
	"bytes"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"

	"github.com/nats-io/jwt/v2"
	"github.com/nats-io/nkeys"
	cosign "github.com/transparency-dev/formats/note"
	"golang.org/x/mod/sumdb/note"

	"tracekit/fleet/mirror"
	"tracekit/internal/atomicfile"
	"tracekit/signer/ledger"
)

// Names in a fleet's directory, beside those of package mirror.
const (
	authorityFile   = "authority.private"
	credentialsFile = "collector.creds"
	witnessFile     = "witness.private"
	issuedDir       = "issued"

	authorityFormat = "tracekit-fleet/1"
)

// An authority issues the credentials of a fleet's hosts and servers. Servers
// know only its public half, so enrolling a host does not touch them.
type authority struct {
	Format string `json:"format"`
	// Operator, Account and System are NATS JWTs.
	Operator     string `json:"operator"`
	Account      string `json:"account"`
	System       string `json:"system"`
	OperatorSeed string `json:"operator_seed"`
	AccountSeed  string `json:"account_seed"`
	SystemSeed   string `json:"system_seed"`
	// CA is the TLS certificate authority, and its key, in PEM.
	CA    string `json:"ca"`
	CAKey string `json:"ca_key"`
}

// Init gives dir what it lacks to be a collector's: a new fleet's authority,
// unless it has the credentials of an existing one, and a witness's key.
func Init(dir string) error {
	for _, name := range []string{mirror.HostsDir, mirror.MirrorsDir} {
		if err := os.MkdirAll(filepath.Join(dir, name), 0o750); err != nil {
			return err
		}
	}
	// A collector and an enrolment may start together.
	return locked(dir, func() error {
		return errors.Join(ensure(dir, credentialsFile, newFleet), ensure(dir, witnessFile, newWitness))
	})
}

func locked(dir string, work func() error) error {
	lock, err := os.Open(dir)
	if err != nil {
		return err
	}
	defer lock.Close()
	if err := syscall.Flock(int(lock.Fd()), syscall.LOCK_EX); err != nil {
		return err
	}
	return work()
}

// ensure creates a private file if it is missing.
func ensure(dir, name string, create func(dir string) ([]byte, error)) error {
	path := filepath.Join(dir, name)
	if _, err := os.Stat(path); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	data, err := create(dir)
	if err != nil {
		return err
	}
	return atomicfile.Write(path, data, 0o600)
}

// newFleet returns the collectors' credentials.
func newFleet(dir string) ([]byte, error) {
	if err := ensure(dir, authorityFile, newAuthority); err != nil {
		return nil, err
	}
	a, err := readAuthority(dir)
	if err != nil {
		return nil, err
	}
	file, _, err := a.issueAs(a.AccountSeed, "collector", jwt.Permissions{})
	return file, err
}

func newAuthority(string) ([]byte, error) {
	a := authority{Format: authorityFormat}
	var err error
	if a.CA, a.CAKey, err = newCA(); err != nil {
		return nil, err
	}
	operator := newKey(nkeys.PrefixByteOperator)
	account, system := newKey(nkeys.PrefixByteAccount), newKey(nkeys.PrefixByteAccount)
	operatorClaims, accountClaims := jwt.NewOperatorClaims(operator.public), jwt.NewAccountClaims(account.public)
	operatorClaims.SystemAccount = system.public
	accountClaims.Name = "tracekit"
	a.OperatorSeed, a.AccountSeed, a.SystemSeed = string(operator.seed), string(account.seed), string(system.seed)
	accountClaims.Limits.JetStreamLimits = jwt.JetStreamLimits{
		MemoryStorage: jwt.NoLimit, DiskStorage: jwt.NoLimit, Streams: jwt.NoLimit, Consumer: jwt.NoLimit,
	}
	tokens := map[*string]jwt.Claims{
		&a.Operator: operatorClaims, &a.Account: accountClaims, &a.System: jwt.NewAccountClaims(system.public),
	}
	for token, claims := range tokens {
		if *token, err = claims.Encode(operator); err != nil {
			return nil, err
		}
	}
	return json.MarshalIndent(a, "", "  ")
}

type natsKey struct {
	nkeys.KeyPair
	public string
	seed   []byte
}

func newKey(kind nkeys.PrefixByte) (k natsKey) {
	// These fail only for an unknown kind.
	k.KeyPair, _ = nkeys.CreatePair(kind)
	k.public, _ = k.PublicKey()
	k.seed, _ = k.Seed()
	return k
}

func readAuthority(dir string) (*authority, error) {
	path := filepath.Join(dir, authorityFile)
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, fmt.Errorf("this needs the folder in which the fleet was made: %w", err)
	}
	a := new(authority)
	if err = json.Unmarshal(data, a); err == nil && a.Format != authorityFormat {
		err = ledger.ErrVersion
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return a, nil
}

// issueAs returns a NATS credentials file of the account with a seed, with the
// CA's certificate at its end, and the new user's public key.
func (a *authority) issueAs(seed, name string, permissions jwt.Permissions) (file []byte, public string, err error) {
	account, err := nkeys.FromSeed([]byte(seed))
	if err != nil {
		return nil, "", err
	}
	user := newKey(nkeys.PrefixByteUser)
	claims := jwt.NewUserClaims(user.public)
	claims.Name, claims.Permissions = name, permissions
	token, err := claims.Encode(account)
	if err != nil {
		return nil, "", err
	}
	file, err = jwt.FormatUserConfig(token, user.seed)
	return append(file, "\n"+a.CA...), user.public, err
}

func newWitness(dir string) ([]byte, error) {
	private, public, err := note.GenerateKey(rand.Reader, "tracekit-witness/"+strings.ToLower(rand.Text()[:8]))
	if err == nil {
		public, err = cosign.VKeyToCosignatureV1(public)
	}
	if err != nil {
		return nil, err
	}
	return []byte(private + "\n"), atomicfile.Write(filepath.Join(dir, mirror.WitnessKeyFile), []byte(public+"\n"), 0o644)
}

// readWitness returns the key with which the collectors of dir cosign.
func readWitness(dir string) (*cosign.Signer, error) {
	path := filepath.Join(dir, witnessFile)
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	witness, err := cosign.NewSignerForCosignatureV1(string(bytes.TrimSpace(text)))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return witness, nil
}

// Enroll notes the key of a host's ledger, and returns credentials with which
// that host, and no other, can ship it.
func Enroll(dir, host string, key ledger.PublicKey) ([]byte, error) {
	if !validHost(host) {
		return nil, fmt.Errorf("%q is not a host name: use letters, digits, '-', '_' and '.'", host)
	}
	if err := Init(dir); err != nil {
		return nil, err
	}
	a, err := readAuthority(dir)
	if err != nil {
		return nil, err
	}
	collector, err := readCredentials(filepath.Join(dir, credentialsFile))
	if err != nil {
		return nil, err
	}
	path := keyPath(dir, host)
	if old, err := ledger.ReadPublicKey(path); err == nil && old.Name() != key.Name() {
		return nil, fmt.Errorf("%s is enrolled with another ledger; "+
			"enroll the new ledger under another name, so that the old one's mirror stays", host)
	}
	at := addressOf(collector.seed, host, key.Name())
	credentials, user, err := a.issueAs(a.AccountSeed, host, jwt.Permissions{
		Pub: jwt.Permission{Allow: []string{at.subject(), at.lastMessage()}},
		Sub: jwt.Permission{Allow: []string{at.inbox() + ".>"}},
	})
	if err == nil {
		err = locked(dir, func() error { return noteIssued(dir, host, user) })
	}
	if err != nil {
		return nil, err
	}
	return credentials, atomicfile.Write(path, []byte(key.String()+"\n"), 0o644)
}

func keyPath(dir, host string) string { return filepath.Join(dir, mirror.HostsDir, host+".pub") }
