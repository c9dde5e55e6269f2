package run

import (
	"crypto/aes"
	"crypto/cipher"
	"crypto/rand"
	"errors"
	"os"
)

// Shelf keeps plans out of memory until they are needed again. Plans hold secrets, so each
// is encrypted with a key that never leaves memory. It may be used by several goroutines.
type Shelf struct {
	dir    string
	cipher cipher.AEAD
}

// NewShelf returns an empty shelf, which must be closed.
func NewShelf() (*Shelf, error) {
	key := make([]byte, 32)
	rand.Read(key)
	block, err := aes.NewCipher(key)
	if err != nil {
		return nil, err
	}
	s := &Shelf{}
	if s.cipher, err = cipher.NewGCMWithRandomNonce(block); err != nil {
		return nil, err
	}
	s.dir, err = os.MkdirTemp("", "keyed-plans-")
	return s, err
}

// Put stores content, and returns the name by which [Shelf.Get] finds it.
func (s *Shelf) Put(content []byte) (name string, err error) {
	file, err := os.CreateTemp(s.dir, "")
	if err != nil {
		return "", err
	}
	_, err = file.Write(s.cipher.Seal(nil, nil, content, nil)) //nolint:gosec // This cipher chooses its own nonces.
	return file.Name(), errors.Join(err, file.Close())
}

// Get returns what was stored.
func (s *Shelf) Get(name string) ([]byte, error) {
	sealed, err := os.ReadFile(name)
	if err != nil {
		return nil, err
	}
	return s.cipher.Open(sealed[:0], nil, sealed, nil)
}

// Close removes all that was stored.
func (s *Shelf) Close() error { return os.RemoveAll(s.dir) }
