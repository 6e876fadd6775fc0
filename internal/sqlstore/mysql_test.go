package sqlstore

import (
	"strings"
	"testing"
)

func TestMySQLAddressIsAURLOrADSN(t *testing.T) {
	for address, want := range map[string]string{
		"mysql://ann:p%2F%3Fw@db.example:3307/links?tls=true": "ann p/?w db.example:3307 links true",
		"mysql://ann:p@w:(x)@db.example/links":                "ann p@w:(x) db.example:3306 links ",
		"mysql://ann@[::1]:3307":                              "ann  [::1]:3307 hoptrail ",
		"ann:p/w@tcp(db.example:3307)/links?parseTime=true":   "ann p/w db.example:3307 links ",
	} {
		c, err := mysqlConfig(address)
		if err != nil {
			t.Errorf("%s: %v", address, err)
		} else if got := strings.Join([]string{c.User, c.Passwd, c.Addr, c.DBName, c.TLSConfig}, " "); got != want {
			t.Errorf("%s gives %q, want %q", address, got, want)
		}
	}
}

func TestABadMySQLAddressIsRefusedWithoutItsPassword(t *testing.T) {
	for _, address := range []string{
		"mysql://ann:hunter2%zz@db/links", "mysql://ann:hunter2/x@db/links", "mysql://ann:12/hunter2@db/links",
		"mysql://ann:12#hunter2@db/links", "postgres://ann:hunter2@db/links", "ann:hunter2@db/links", "ann:hunter2",
	} {
		if _, err := mysqlConfig(address); err == nil || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%s: %v", address, err)
		}
	}
}
