package shortcode

import (
	"crypto/aes"
	"crypto/sha256"
	"encoding/binary"
)

// rounds is even, so that the halves end at the sizes they began with.
const rounds = 10

// scrambler returns a permutation of the codes of each length: a Feistel network over the two halves of the number's
// digits, with AES as its round function. Working on digits covers the range exactly, whatever the base.
func (g *Generator) scrambler(salt string) (func(int64) (string, error), error) {
	key := sha256.Sum256([]byte(salt))
	cipher, err := aes.NewCipher(key[:])
	if err != nil {
		return nil, err
	}
	return func(n int64) (string, error) {
		length := len(g.digits(uint64(n), g.length))
		leftWidth, rightWidth := length/2, length-length/2
		leftSize, rightSize := g.power(leftWidth), g.power(rightWidth)
		left, right := uint64(n)/rightSize, uint64(n)%rightSize
		for round := range rounds {
			block := [aes.BlockSize]byte{byte(round), byte(length)}
			binary.BigEndian.PutUint64(block[8:], right)
			cipher.Encrypt(block[:], block[:])
			left, right = right, (left+binary.BigEndian.Uint64(block[:])%leftSize)%leftSize
			leftSize, rightSize = rightSize, leftSize
		}
		return g.digits(left, leftWidth) + g.digits(right, rightWidth), nil
	}, nil
}

// power returns how many codes have this many digits.
func (g *Generator) power(digits int) uint64 {
	size := uint64(1)
	for range digits {
		size *= uint64(len(g.alphabet))
	}
	return size
}
