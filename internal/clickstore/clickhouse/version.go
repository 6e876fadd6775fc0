package clickhouse

import (
	"errors"
	"fmt"

	ch "github.com/ClickHouse/clickhouse-go/v2"
	"github.com/ClickHouse/clickhouse-go/v2/lib/proto"
)

// oldest is the first ClickHouse that understands count(*) with a FILTER clause, which links' totals need.
var oldest = proto.Version{Major: 24, Minor: 4}

var errOldServer = errors.New("upgrade ClickHouse")

func checkVersion(conn ch.Conn) error {
	server, err := conn.ServerVersion()
	if err != nil || proto.CheckMinVersion(oldest, server.Version) {
		return err
	}
	return fmt.Errorf("its version is %s, and Hoptrail needs %d.%d or later: %w", server.Version, oldest.Major, oldest.Minor, errOldServer)
}
