package fleet

import (
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"strconv"
	"strings"
)

// Shard is one of several parts of a fleet. The zero value is the whole.
type Shard struct{ index, count uint64 }

// Set reads "I/N". Shard N is shard 0, so counting from either 0 or 1 covers the fleet.
func (s *Shard) Set(text string) error {
	first, second, _ := strings.Cut(text, "/")
	index, indexErr := strconv.ParseUint(strings.TrimSpace(first), 10, 32)
	count, countErr := strconv.ParseUint(strings.TrimSpace(second), 10, 32)
	if indexErr != nil || countErr != nil || count == 0 || index > count {
		return errors.New("write I/N, such as 2/4, and count I from 0 to N-1 or from 1 to N")
	}
	*s = Shard{index, count}
	return nil
}

// contains hashes the name alone, so that a repository stays with its shard, and
// its cache, whatever else joins or leaves the list.
func (s Shard) contains(name string) bool {
	sum := sha256.Sum256([]byte(strings.ToLower(name)))
	return s.count == 0 || binary.BigEndian.Uint64(sum[:])%s.count == s.index%s.count
}
