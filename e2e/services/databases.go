package services

import (
	"fmt"
	"html"
	"net/url"
	"os"
	"path/filepath"
)

// MySQL prepares a MySQL server with its files in dir.
func MySQL(dir string, options Options) (*Server, error) {
	program, err := installConda(mysqlPackage, "mysqld")
	if err != nil {
		return nil, err
	}
	s, port, err := newServer(dir, options)
	if err != nil {
		return nil, err
	}
	s.command = []string{
		program, "--no-defaults", "--datadir=" + filepath.Join(dir, "data"),
		"--innodb-buffer-pool-size=256M", "--performance-schema=OFF", "--skip-log-bin", "--max-connections=1000",
		// A commit still outlives a killed server, which is the only crash that tests can cause.
		"--innodb-flush-log-at-trx-commit=2", "--innodb-doublewrite=OFF", "--innodb-log-writer-threads=OFF",
	}
	if os.Geteuid() == 0 {
		s.command = append(s.command, "--user=root")
	}
	if err := s.initialize(append(s.command, "--initialize-insecure")...); err != nil {
		return nil, err
	}
	// The socket's path is relative to the data folder, because a whole one may be too long for a socket.
	s.command = append(s.command, "--bind-address=127.0.0.1", "--port="+port, "--mysqlx=OFF", "--socket=mysql.sock")
	setting := url.URL{Scheme: "mysql", User: url.User("root"), Host: s.Address, Path: "/hoptrail"}
	if options.CertFile != "" {
		s.command = append(s.command, "--ssl-cert="+options.CertFile, "--ssl-key="+options.KeyFile, "--require-secure-transport=ON")
		setting.RawQuery = "tls=true"
	}
	if options.Password != "" {
		s.command = append(s.command, "--init-file="+filepath.Join(dir, "init.sql"))
		setting.User = url.UserPassword(User, options.Password)
		err = write(dir, "init.sql", fmt.Sprintf("CREATE USER IF NOT EXISTS %[1]s IDENTIFIED BY %[2]q;\nGRANT ALL ON hoptrail.* TO %[1]s;\n", User, options.Password))
	}
	s.Setting = setting.String()
	return s, err
}

const clickHouseConfig = `<clickhouse>
  <timezone>%s</timezone>
  <mark_cache_size>268435456</mark_cache_size>
  <users_config>config.xml</users_config>
  <profiles><default/></profiles>
  <users>
    <default><password/></default>
    <%[2]s><password>%[3]s</password></%[2]s>
  </users>
</clickhouse>
`

// ClickHouse prepares a ClickHouse server with its files in dir. It is ClickHouse's library build, told to open the
// native listener: one node, with no system logs.
func ClickHouse(dir string, options Options) (*Server, error) {
	program, err := installClickHouse()
	if err != nil {
		return nil, err
	}
	s, port, err := newServer(dir, options)
	if err != nil {
		return nil, err
	}
	s.command = []string{
		program, "--config-file=" + filepath.Join(dir, "config.xml"), "--path=" + filepath.Join(dir, "data"),
		"--listen_host=127.0.0.1", "--tcp_port=" + port,
		"--query=SYSTEM START LISTEN TCP; SELECT sleep(3) FROM system.numbers SETTINGS max_block_size=1 FORMAT Null",
	}
	setting := url.URL{Scheme: "clickhouse", User: url.User("default"), Host: s.Address, Path: "/hoptrail"}
	if options.Password != "" {
		setting.User = url.UserPassword(User, options.Password)
	}
	s.Setting = setting.String()
	return s, write(dir, "config.xml", fmt.Sprintf(clickHouseConfig, s.zone, User, html.EscapeString(options.Password)))
}

// Redis prepares a Redis server with its files in dir. It keeps its entries through a restart, so that stale ones show.
func Redis(dir string, options Options) (*Server, error) {
	program, err := Tool("redis-server")
	if err != nil {
		return nil, err
	}
	s, port, err := newServer(dir, options)
	if err != nil {
		return nil, err
	}
	s.command = []string{program, "--bind", "127.0.0.1", "--save", "", "--appendonly", "yes", "--maxmemory", "256mb", "--maxmemory-policy", "allkeys-lru"}
	setting := url.URL{Scheme: "redis", Host: s.Address, Path: "/0"}
	if options.CertFile != "" {
		setting.Scheme = "rediss"
		s.command = append(s.command, "--tls-port", port, "--tls-cert-file", options.CertFile, "--tls-key-file", options.KeyFile, "--tls-auth-clients", "no")
		port = "0"
	}
	if options.Password != "" {
		setting.User = url.UserPassword("", options.Password)
		s.command = append(s.command, "--requirepass", options.Password)
	}
	s.command, s.Setting = append(s.command, "--port", port), setting.String()
	return s, nil
}
