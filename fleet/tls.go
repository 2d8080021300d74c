package fleet

import (
	"crypto/ed25519"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"net"
	"time"
)

// serverName is in every server's certificate, and is what clients check. The
// fleet's CA signs nothing but its servers, so their addresses are free to change.
const serverName = "tracekit-fleet"

const certificateYears = 20

func newCA() (certificate, key string, err error) {
	template := &x509.Certificate{
		Subject: pkix.Name{CommonName: "tracekit fleet CA"},
		IsCA:    true, BasicConstraintsValid: true, KeyUsage: x509.KeyUsageCertSign,
	}
	return certify(template, nil)
}

// serverCertificate is good towards clients, and both ways between the hosts of a cluster.
func (a *authority) serverCertificate(hosts []string) (certificate, key string, err error) {
	ca, err := tls.X509KeyPair([]byte(a.CA), []byte(a.CAKey))
	if err != nil {
		return "", "", err
	}
	template := &x509.Certificate{
		Subject: pkix.Name{CommonName: serverName}, DNSNames: []string{serverName},
		KeyUsage:    x509.KeyUsageDigitalSignature,
		ExtKeyUsage: []x509.ExtKeyUsage{x509.ExtKeyUsageServerAuth, x509.ExtKeyUsageClientAuth},
	}
	for _, host := range hosts {
		if ip := net.ParseIP(host); ip != nil {
			template.IPAddresses = append(template.IPAddresses, ip)
		} else {
			template.DNSNames = append(template.DNSNames, host)
		}
	}
	return certify(template, &ca)
}

// certify makes a key and its certificate, in PEM. With no CA it is self-signed.
func certify(template *x509.Certificate, ca *tls.Certificate) (certificate, key string, err error) {
	public, private, err := ed25519.GenerateKey(rand.Reader)
	if err != nil {
		return "", "", err
	}
	if ca == nil {
		ca = &tls.Certificate{Leaf: template, PrivateKey: private}
	}
	template.NotBefore, template.NotAfter = time.Now().AddDate(0, 0, -1), time.Now().AddDate(certificateYears, 0, 0)
	der, err := x509.CreateCertificate(rand.Reader, template, ca.Leaf, public, ca.PrivateKey)
	if err != nil {
		return "", "", err
	}
	keyDER, err := x509.MarshalPKCS8PrivateKey(private)
	certificatePEM := pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: der})
	keyPEM := pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: keyDER})
	return string(certificatePEM), string(keyPEM), err
}
