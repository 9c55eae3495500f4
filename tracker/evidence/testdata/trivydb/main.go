// Command trivydb writes a made-up vulnerability database, in trivy's schema 2,
// to the cache folder that it is given. It is a module of its own so that bumper
// does not depend on bbolt.
package main

import (
	"errors"
	"fmt"
	"log"
	"os"
	"path/filepath"

	"go.etcd.io/bbolt"
)

var advisories = []struct{ id, severity, pkg, fixed string }{
	{"CVE-2099-0001", "CRITICAL", "libssl3", "3.1.2-r0"},
	{"CVE-2099-0001", "CRITICAL", "libcrypto3", "3.1.2-r0"},
	{"CVE-2099-0002", "MEDIUM", "musl", "1.2.5-r0"},
	{"CVE-2099-0003", "LOW", "curl", "8.9.0-r0"},
}

func main() {
	if err := write(filepath.Join(os.Args[1], "db")); err != nil {
		log.Fatal(err)
	}
}

func write(dir string) error {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	db, err := bbolt.Open(filepath.Join(dir, "trivy.db"), 0o600, nil)
	if err != nil {
		return err
	}
	err = db.Update(func(tx *bbolt.Tx) (err error) {
		for _, a := range advisories {
			err = errors.Join(err,
				put(tx, a.id, fmt.Sprintf(`{"FixedVersion":%q}`, a.fixed), "alpine 3.19", a.pkg),
				put(tx, a.id, fmt.Sprintf(`{"Severity":%q}`, a.severity), "vulnerability"))
		}
		return err
	})
	return errors.Join(err, db.Close(), os.WriteFile(filepath.Join(dir, "metadata.json"), []byte(`{"Version":2}`), 0o600))
}

func put(tx *bbolt.Tx, key, value, top string, inner ...string) error {
	bucket, err := tx.CreateBucketIfNotExists([]byte(top))
	for _, name := range inner {
		if err == nil {
			bucket, err = bucket.CreateBucketIfNotExists([]byte(name))
		}
	}
	if err != nil {
		return err
	}
	return bucket.Put([]byte(key), []byte(value))
}
