package chunked

import (
	"crypto/rand"
	"encoding/hex"
	"errors"

	"golang.org/x/crypto/nacl/box"

	"github.com/loam-operator/loam/internal/problem"
)

const keyBytes = 32

// Recipient is a key pair for one answer. Its private half never leaves memory.
type Recipient struct{ public, private *[keyBytes]byte }

// NewRecipient makes a key pair.
func NewRecipient() (Recipient, error) {
	public, private, err := box.GenerateKey(rand.Reader)
	return Recipient{public, private}, err
}

// PublicKey is what Seal takes.
func (r Recipient) PublicKey() string { return hex.EncodeToString(r.public[:]) }

// Seal packs content so that only the holder of publicKey's private half can read it.
func Seal(content []byte, publicKey string) ([]byte, error) {
	key, err := hex.DecodeString(publicKey)
	if err != nil || len(key) != keyBytes {
		return nil, problem.New(problem.InvalidRequest,
			"spec.state.publicKey is not %d bytes in hexadecimal; create the run with the loam command", keyBytes)
	}
	packed, err := Pack(content)
	if err != nil {
		return nil, err
	}
	return box.SealAnonymous(nil, packed, (*[keyBytes]byte)(key), rand.Reader)
}

// Open undoes Seal.
func (r Recipient) Open(sealed []byte) ([]byte, error) {
	packed, ok := box.OpenAnonymous(nil, sealed, r.public, r.private)
	if !ok {
		return nil, errors.New("the answer was not sealed to this command's key; run the command again")
	}
	return Unpack(packed)
}
