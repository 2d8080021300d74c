package fleet

import (
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"time"

	"github.com/nats-io/jwt/v2"
	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"tracekit/signer/ledger"
)

// credentials are a host's or a collector's.
type credentials struct {
	token  string
	claims *jwt.UserClaims
	seed   []byte
	ca     *x509.CertPool
}

func readCredentials(path string) (*credentials, error) {
	text, err := ledger.ReadText(path)
	if err != nil {
		return nil, err
	}
	c, err := parseCredentials(text)
	if err != nil {
		return nil, fmt.Errorf("%s does not hold credentials from tracekit fleet enroll: %w", path, err)
	}
	return c, nil
}

func parseCredentials(text []byte) (*credentials, error) {
	c := &credentials{ca: x509.NewCertPool()}
	if !c.ca.AppendCertsFromPEM(text) {
		return nil, errors.New("no certificate")
	}
	key, err := jwt.ParseDecoratedUserNKey(text)
	if err != nil {
		return nil, err
	}
	if c.seed, err = key.Seed(); err != nil {
		return nil, err
	}
	if c.token, err = jwt.ParseDecoratedJWT(text); err != nil {
		return nil, err
	}
	c.claims, err = jwt.DecodeUserClaims(c.token)
	return c, err
}

// connect returns a connection that mends itself. It buffers nothing while it
// is down, because whoever publishes is told and tries again.
func (c *credentials) connect(servers string, more ...nats.Option) (jetstream.JetStream, error) {
	conn, err := nats.Connect(servers, append(more,
		nats.Name(c.claims.Name),
		nats.UserJWTAndSeed(c.token, string(c.seed)),
		nats.Secure(&tls.Config{RootCAs: c.ca, ServerName: serverName, MinVersion: tls.VersionTLS13}),
		nats.Timeout(10*time.Second), nats.PingInterval(20*time.Second),
		nats.MaxReconnects(-1), nats.ReconnectWait(time.Second), nats.ReconnectBufSize(-1), nats.IgnoreAuthErrorAbort(),
		nats.ErrorHandler(func(*nats.Conn, *nats.Subscription, error) {}), // the request that it concerns fails too
	)...)
	if err != nil {
		return nil, fmt.Errorf("cannot connect to %s: %w", servers, err)
	}
	return jetstream.New(conn, jetstream.WithDefaultTimeout(requestTimeout))
}
