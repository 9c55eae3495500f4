package git

import (
	"crypto/sha256"
	"fmt"
	"strings"
)

// sealTrailer is a stored format: branches outlive releases.
const sealTrailer = "Bumper-Seal: v1 "

// seal ends a message with a checksum of the commit. Authors cannot tell our
// commits from a person's, who may run bumper under their own name or amend.
func seal(message, tree, parent string) string {
	sum := sha256.Sum256([]byte(tree + "\n" + parent + "\n" + message))
	return fmt.Sprintf("%s%s%x\n", message, sealTrailer, sum[:8])
}

// isSealed does without the last newline, which a forge may drop from a commit that it signs.
func isSealed(message, tree, parent string) bool {
	i := strings.LastIndex(message, sealTrailer)
	return i >= 0 && seal(message[:i], tree, parent) == strings.TrimSuffix(message, "\n")+"\n"
}
