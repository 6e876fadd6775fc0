package clickhouse

import (
	"errors"
	"fmt"

	ch "github.com/ClickHouse/clickhouse-go/v2"
	"github.com/ClickHouse/clickhouse-go/v2/lib/proto"
)

// oldest is the oldest ClickHouse that Hoptrail starts on. The manual's page on clusters says what was run on it.
var oldest = proto.Version{Major: 24, Minor: 8}

var errOldServer = errors.New("upgrade ClickHouse")

func checkVersion(conn ch.Conn) error {
	server, err := conn.ServerVersion()
	if err != nil || proto.CheckMinVersion(oldest, server.Version) {
		return err
	}
	return fmt.Errorf("its version is %s, and Hoptrail needs %d.%d or later: %w", server.Version, oldest.Major, oldest.Minor, errOldServer)
}
