package fleet

import (
	"errors"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/nats-io/jwt/v2"
	"github.com/nats-io/nats-server/v2/server"

	"tracekit/internal/atomicfile"
)

// DefaultListen is where an embedded server listens, and a shipper looks for one.
const DefaultListen = "127.0.0.1:4222"

// ServerConfigFile is the name of the configuration that [Node.Configure] writes.
const ServerConfigFile = "nats.conf"

// A Node is one NATS server of a fleet. All addresses are host:port.
type Node struct {
	Name string
	// Listen takes hosts and collectors.
	Listen string
	// Cluster takes the other nodes, and Peers are their Cluster addresses. Both
	// are empty for a server that is alone.
	Cluster string
	Peers   []string
	// Home is the folder that will hold the node's configuration and data.
	Home string
}

// Configure writes a nats-server configuration, and its TLS files, to the folder out.
func (n Node) Configure(dir, out string) error {
	a, err := readAuthority(dir)
	if err != nil {
		return err
	}
	var hosts, routes []string
	if n.Cluster != "" || len(n.Peers) > 0 {
		for _, peer := range append([]string{n.Cluster}, n.Peers...) {
			host, _, err := net.SplitHostPort(peer)
			if err != nil {
				return fmt.Errorf("each node of a cluster needs a host:port: %w", err)
			}
			hosts, routes = append(hosts, host), append(routes, fmt.Sprintf("%q", "nats://"+peer))
		}
	}
	certificate, key, err := a.serverCertificate(hosts)
	if err != nil {
		return err
	}
	config, err := n.config(a, routes)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(out, 0o700); err != nil {
		return err
	}
	files := map[string]string{ServerConfigFile: config, "ca.pem": a.CA, "server.pem": certificate, "server.key": key}
	for name, text := range files {
		if err := atomicfile.Write(filepath.Join(out, name), []byte(text), 0o600); err != nil {
			return err
		}
	}
	return nil
}

func (n Node) config(a *authority, routes []string) (string, error) {
	home, err := filepath.Abs(n.Home)
	if err != nil {
		return "", err
	}
	var text strings.Builder
	line := func(format string, args ...any) { fmt.Fprintf(&text, format+"\n", args...) }
	certificate := fmt.Sprintf("cert_file: %q, key_file: %q", home+"/server.pem", home+"/server.key")
	line("server_name: %q", n.Name)
	line("listen: %q", n.Listen)
	line("tls { %s, timeout: 10 }", certificate)
	line("authorization { timeout: 10 }")
	line("jetstream { store_dir: %q }", home)
	if len(routes) > 0 {
		line("cluster {\n  name: tracekit\n  listen: %q\n  routes: [%s]", n.Cluster, strings.Join(routes[1:], ", "))
		line("  tls { %s, ca_file: %q, timeout: 10 }\n}", certificate, home+"/ca.pem")
	}
	line("operator: %q\nresolver { type: full, dir: %q }\nresolver_preload {", a.Operator, home+"/accounts")
	for _, account := range []string{a.Account, a.System} {
		claims, err := jwt.DecodeAccountClaims(account)
		if err != nil {
			return "", err
		}
		line("  %s: %q", claims.Subject, account)
	}
	line("}")
	return text.String(), nil
}

// A Server is a NATS server in this process.
type Server struct{ nats *server.Server }

// Embed starts a lone server for the fleet in dir, which keeps its data there.
// Port 0 picks a free one.
func Embed(dir, listen string) (*Server, error) {
	if err := Init(dir); err != nil {
		return nil, err
	}
	node := Node{Name: "embedded", Listen: listen, Home: filepath.Join(dir, "server")}
	if err := node.Configure(dir, node.Home); err != nil {
		return nil, err
	}
	return Serve(filepath.Join(node.Home, ServerConfigFile))
}

// Serve starts a server from a configuration file.
func Serve(config string) (*Server, error) {
	options, err := server.ProcessConfigFile(config)
	if err != nil {
		return nil, err
	}
	options.NoSigs = true
	if options.Port == 0 {
		options.Port = server.RANDOM_PORT
	}
	s, err := server.NewServer(options)
	if err != nil {
		return nil, err
	}
	log := fatalLog{fatal: make(chan error, 1)}
	s.SetLogger(log, false, false)
	for s.Start(); !s.ReadyForConnections(50 * time.Millisecond); {
		select {
		case err := <-log.fatal:
			s.Shutdown()
			return nil, err
		default:
		}
	}
	return &Server{s}, nil
}

// Address returns where the server listens.
func (s *Server) Address() string { return s.nats.Addr().String() }

// Close stops the server.
func (s *Server) Close() {
	s.nats.Shutdown()
	s.nats.WaitForShutdown()
}

// A fatalLog keeps why a server could not start. Its clients report later trouble.
type fatalLog struct{ fatal chan error }

func (fatalLog) Noticef(string, ...any) {}
func (fatalLog) Warnf(string, ...any)   {}
func (fatalLog) Errorf(string, ...any)  {}
func (fatalLog) Debugf(string, ...any)  {}
func (fatalLog) Tracef(string, ...any)  {}

func (l fatalLog) Fatalf(format string, args ...any) {
	select {
	case l.fatal <- errors.New("the NATS server cannot start: " + fmt.Sprintf(format, args...)):
	default:
	}
}
