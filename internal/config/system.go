package config

import (
	"cmp"
	"errors"
	"fmt"
	"net/netip"
	"os"
	"path/filepath"
	"slices"

	"go.yaml.in/yaml/v3"

	"tracekit/internal/launch"
	"tracekit/internal/strictyaml"
)

// Version is the version of the configuration file.
const Version = 1

// maxFile is the size of the largest configuration file.
const maxFile = 1 << 20

// System is the configuration of the service and the signer.
type System struct {
	Version int    `yaml:"version"`
	Users   []User `yaml:"users"`
	// Profiles are files that extend the agents' profiles.
	Profiles []string `yaml:"profiles"`
	// Policy is the guard's policy file. The default is PolicyFile, if it exists.
	Policy string `yaml:"policy"`
	// Hooks is the sensor's hook set: auto, fentry or tracepoint.
	Hooks string `yaml:"hooks"`
	// NoClaims leaves unchecked what agents tell the person.
	NoClaims bool `yaml:"no_claims"`
	// Metrics is a loopback address on which to serve Prometheus metrics.
	Metrics   string    `yaml:"metrics"`
	Notify    Notify    `yaml:"notify"`
	Retention Retention `yaml:"retention"`
	Paths     Paths     `yaml:"paths"`
}

// A User is an account to watch.
type User struct {
	// Name is a name or a number.
	Name string `yaml:"name"`
	// Home replaces the account's home.
	Home string `yaml:"home,omitempty"`
	// Shared watches only agents' process trees.
	Shared bool `yaml:"shared"`
}

// Paths move the service's files, for a host without systemd.
type Paths struct {
	// State holds the ledger, in the folder "ledger", and the service's own files.
	State        string `yaml:"state"`
	SignerSocket string `yaml:"signer_socket"`
	HookSocket   string `yaml:"hook_socket"`
	// Pins is a folder on a bpf file system.
	Pins string `yaml:"pins"`
}

// Ledger returns the ledger's folder.
func (p Paths) Ledger() string { return filepath.Join(p.State, "ledger") }

// PeopleSocket is where the service answers people who are not root.
func (p Paths) PeopleSocket() string {
	return filepath.Join(filepath.Dir(p.HookSocket), "tracekit", "user.sock")
}

// QuerySocket is where the signer takes the questions that the service passes on.
func (p Paths) QuerySocket() string {
	return filepath.Join(filepath.Dir(p.SignerSocket), "tracekit-signer", "query.sock")
}

// Account resolves the user.
func (u User) Account() (launch.User, error) {
	account, err := launch.Lookup(u.Name)
	account.Home = cmp.Or(u.Home, account.Home)
	if err == nil && account.Home == "" {
		err = fmt.Errorf("uid %s has no account, so its home must be named", u.Name)
	}
	return account, err
}

// Load reads a configuration file and fills in the defaults. It refuses the
// file, and any that it names, if another user could change it.
func Load(path string) (*System, error) {
	s, err := parseFile(path)
	if err != nil {
		return nil, err
	}
	if _, err := os.Stat(PolicyFile); err == nil && s.Policy == "" {
		s.Policy = PolicyFile
	}
	for _, file := range s.Files() {
		if err := Protected(file); err != nil {
			return nil, fmt.Errorf("%s: %w", path, err)
		}
	}
	return s, nil
}

// LoadPaths reads only the paths, so that a fault elsewhere in the file cannot
// keep the signer or a hook from its socket.
func LoadPaths(path string) (Paths, error) {
	var s struct{ Paths Paths }
	text, err := read(path)
	if err != nil {
		return s.Paths.OrDefaults(), err
	}
	if err := yaml.Unmarshal(text, &s); err != nil {
		return s.Paths.OrDefaults(), fmt.Errorf("%s: %w", path, strictyaml.Explain(err, text))
	}
	return s.Paths.OrDefaults(), nil
}

// OrDefaults fills in the paths that are not set.
func (p Paths) OrDefaults() Paths {
	return Paths{
		State: cmp.Or(p.State, SystemState), Pins: cmp.Or(p.Pins, PinDir),
		SignerSocket: cmp.Or(p.SignerSocket, SignerSocket), HookSocket: cmp.Or(p.HookSocket, HookSocket),
	}
}

// Files returns the other files that the configuration names.
func (s *System) Files() []string {
	files := slices.Clone(s.Profiles)
	if s.Policy != "" {
		files = append(files, s.Policy)
	}
	if filepath.IsAbs(s.Notify.Webhook) {
		files = append(files, s.Notify.Webhook)
	}
	if command := s.Notify.Command; len(command) > 0 && filepath.IsAbs(command[0]) { // root runs it
		files = append(files, command[0])
	}
	return files
}

func read(path string) ([]byte, error) {
	if err := Protected(path); err != nil {
		return nil, err
	}
	if info, err := os.Stat(path); err == nil && (info.Size() > maxFile || !info.Mode().IsRegular()) {
		return nil, fmt.Errorf("%s is not a file of at most %d bytes", path, maxFile)
	}
	return os.ReadFile(path)
}

func parseFile(path string) (*System, error) {
	text, err := read(path)
	if err != nil {
		return nil, err
	}
	s, err := parse(text)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return s, nil
}

func parse(text []byte) (*System, error) {
	s := &System{Version: Version}
	if err := strictyaml.Decode(text, s); err != nil {
		return nil, err
	}
	if value, err := s.check(); err != nil {
		var document yaml.Node
		_ = yaml.Unmarshal(text, &document) // it has just been parsed
		return nil, fmt.Errorf("line %d: %w", max(lastLine(&document, value), 1), err)
	}
	s.Paths = s.Paths.OrDefaults()
	if s.Hooks == "auto" {
		s.Hooks = ""
	}
	return s, nil
}

// check returns a fault and the value that has it.
func (s *System) check() (value string, err error) {
	if s.Version != Version {
		return "version", fmt.Errorf("this tracekit reads version %d, not %d", Version, s.Version)
	}
	paths := append(s.Files(), s.Paths.State, s.Paths.SignerSocket, s.Paths.HookSocket, s.Paths.Pins)
	for i, u := range s.Users {
		if u.Name == "" {
			return "users", errors.New("each user needs a name")
		}
		if slices.ContainsFunc(s.Users[:i], func(earlier User) bool { return earlier.Name == u.Name }) {
			return u.Name, fmt.Errorf("user %s is listed twice", u.Name)
		}
		paths = append(paths, u.Home)
	}
	for _, path := range paths {
		if path != "" && !filepath.IsAbs(path) {
			return path, fmt.Errorf("%s is not an absolute path", path)
		}
	}
	if !slices.Contains([]string{"", "auto", "fentry", "tracepoint"}, s.Hooks) {
		return s.Hooks, fmt.Errorf("hooks is auto, fentry or tracepoint, not %q", s.Hooks)
	}
	if address, err := netip.ParseAddrPort(s.Metrics); s.Metrics != "" && (err != nil || !address.Addr().IsLoopback()) {
		return s.Metrics, fmt.Errorf("metrics is a loopback address and port, such as 127.0.0.1:9464, not %q", s.Metrics)
	}
	if hook := s.Notify.Webhook; hook != "" && !filepath.IsAbs(hook) && !IsWebAddress(hook) {
		return hook, errWebhook
	}
	return "", nil
}

// lastLine returns the last line on which value stands, or 0.
func lastLine(node *yaml.Node, value string) (line int) {
	if node.Value == value {
		line = node.Line
	}
	for _, child := range node.Content {
		line = max(line, lastLine(child, value))
	}
	return line
}
