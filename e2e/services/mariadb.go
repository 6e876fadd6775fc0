package services

import (
	"errors"
	"net/url"
	"os"
	"path/filepath"
)

const mariaDBVersion = "10.11"

// MariaDB prepares a MariaDB server with its files in dir. It has no TLS, and lets anyone in.
func MariaDB(dir string, options Options) (*Server, error) {
	root, err := installMariaDB()
	if err != nil {
		return nil, err
	}
	s, port, err := newServer(dir, options)
	if err != nil {
		return nil, err
	}
	data := filepath.Join(dir, "data")
	s.command = []string{
		"env", "LD_LIBRARY_PATH=" + filepath.Join(root, "usr/lib/x86_64-linux-gnu"), filepath.Join(root, "usr/sbin/mariadbd"),
		"--no-defaults", "--basedir=" + filepath.Join(root, "usr"), "--datadir=" + data, "--skip-grant-tables",
		"--bind-address=127.0.0.1", "--port=" + port, "--socket=mysql.sock", "--max-connections=1000",
		"--innodb-flush-log-at-trx-commit=2", "--innodb-doublewrite=OFF",
	}
	if os.Geteuid() == 0 {
		s.command = append(s.command, "--user=root")
	}
	s.Setting = (&url.URL{Scheme: "mysql", User: url.User("root"), Host: s.Address, Path: "/hoptrail"}).String()
	return s, os.MkdirAll(data, 0o700)
}

// installMariaDB unpacks Debian 12's packages into a folder, with package lists of its own. That needs no root, changes
// nothing on the system and starts no service.
func installMariaDB() (string, error) {
	return install("mariadb-"+mariaDBVersion, func(dir string) error {
		lists := filepath.Join(dir, "lists")
		if err := os.MkdirAll(filepath.Join(lists, "partial"), 0o755); err != nil {
			return err
		}
		apt := []string{"apt-get", "-qq", "-o", "Dir::State::Lists=" + lists, "-o", "Dir::Cache=" + lists}
		for _, step := range [][]string{{"update"}, {"download", "mariadb-server-core=1:" + mariaDBVersion + ".*", "libaio1", "libnuma1", "liburing2"}} {
			if err := run(dir, append(apt, step...)...); err != nil {
				return err
			}
		}
		archives, err := filepath.Glob(filepath.Join(dir, "*.deb"))
		for _, archive := range archives {
			err = errors.Join(err, run(dir, "dpkg-deb", "--extract", archive, dir), os.Remove(archive))
		}
		return errors.Join(err, os.RemoveAll(lists))
	})
}
