package ledger

import (
	"bytes"
	"crypto/ed25519"
	"crypto/hkdf"
	"crypto/rand"
	"crypto/sha256"
	"encoding/base64"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/mod/sumdb/note"

	"tracekit/internal/atomicfile"
)

// A PublicKey verifies a ledger. Its name is the ledger's origin.
type PublicKey struct {
	note.Verifier
	text string
}

// ParsePublicKey reads a signed-note verifier key, such as a key.pub file.
func ParsePublicKey(text string) (PublicKey, error) {
	text = strings.TrimSpace(text)
	if strings.HasPrefix(text, "PRIVATE+") {
		return PublicKey{}, errors.New("this is a private key; give the public one, key.pub")
	}
	verifier, err := note.NewVerifier(text)
	if err != nil {
		return PublicKey{}, fmt.Errorf("not a public key of the form NAME+ID+KEY: %w", err)
	}
	return PublicKey{verifier, text}, nil
}

// ReadPublicKey reads a verifier key from a file.
func ReadPublicKey(path string) (PublicKey, error) {
	text, err := ReadText(path)
	if err != nil {
		return PublicKey{}, err
	}
	key, err := ParsePublicKey(string(text))
	if err != nil {
		return key, fmt.Errorf("%s: %w", path, err)
	}
	return key, nil
}

func (k PublicKey) String() string { return k.text }

// Equal reports whether two keys are the same.
func (k PublicKey) Equal(other PublicKey) bool { return k.text == other.text }

// Signed returns the text of a note that the key signed.
func (k PublicKey) Signed(signed []byte) (string, error) {
	n, err := note.Open(signed, note.VerifierList(k))
	if unknown := new(note.UnverifiedNoteError); errors.As(err, &unknown) {
		return "", errors.New("signed by another key")
	}
	if err != nil {
		return "", err
	}
	// The last character of a signature has spare bits, and they too must not change.
	if _, err := base64.StdEncoding.Strict().DecodeString(n.Sigs[0].Base64); err != nil {
		return "", errors.New("malformed signature")
	}
	return n.Text, nil
}

// A PrivateKey signs a ledger.
type PrivateKey struct {
	note.Signer
	Public PublicKey
	seed   []byte
	text   string
}

func generateKey(origin string) (*PrivateKey, error) {
	text, _, err := note.GenerateKey(rand.Reader, origin)
	if err != nil {
		return nil, err
	}
	return parsePrivateKey(text)
}

func parsePrivateKey(text string) (*PrivateKey, error) {
	signer, err := note.NewSigner(text)
	if err != nil {
		return nil, err
	}
	// NewSigner has checked the form PRIVATE+KEY+name+id+base64(algorithm, seed).
	raw, _ := base64.StdEncoding.DecodeString(strings.SplitN(text, "+", 5)[4])
	seed := raw[1:]
	public, err := note.NewEd25519VerifierKey(signer.Name(), ed25519.NewKeyFromSeed(seed).Public().(ed25519.PublicKey))
	if err != nil {
		return nil, err
	}
	key := &PrivateKey{Signer: signer, seed: seed, text: text}
	key.Public, err = ParsePublicKey(public)
	return key, err
}

// ReadPrivateKey reads the key that signs the ledger in dir.
func ReadPrivateKey(dir string) (*PrivateKey, error) {
	return readPrivateKey(filepath.Join(dir, privateKeyFile))
}

func readPrivateKey(path string) (*PrivateKey, error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	key, err := parsePrivateKey(string(bytes.TrimSpace(text)))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return key, nil
}

func (k *PrivateKey) save(path string) error {
	return atomicfile.Write(path, []byte(k.text+"\n"), 0o600)
}

// Derive returns a secret for another purpose, which does not reveal the key.
func (k *PrivateKey) Derive(purpose string) []byte {
	secret, _ := hkdf.Key(sha256.New, k.seed, nil, purpose, sha256.Size) // fails only for a longer one
	return secret
}
