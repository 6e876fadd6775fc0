package main

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/hoptrail/hoptrail/internal/redis"
)

// redisFlags are taken by the roles that read or create links.
type redisFlags struct {
	Redis         string        `placeholder:"URL" help:"A cache of links for redirectors to share, as redis://:password@host:6379/0, or rediss:// for TLS."`
	RedisLifetime time.Duration `default:"1h" help:"How long Redis keeps a link. Edits take effect at once whatever this is."`
}

// openRedis returns the shared cache, or nil when none is configured.
func (n *node) openRedis(ctx context.Context, flags redisFlags) (*redis.Cache, error) {
	if flags.Redis == "" {
		return nil, nil //nolint:nilnil // The cache is optional.
	}
	if flags.RedisLifetime < time.Second {
		return nil, errors.New("--redis-lifetime must be 1s or more")
	}
	namespace, err := n.store.Secret(ctx, "redis_namespace")
	if err != nil {
		return nil, err
	}
	cache, err := redis.Open(ctx, redis.Config{
		URL: flags.Redis, Namespace: namespace[:10], Lifetime: flags.RedisLifetime, Store: n.store, Log: n.log, Metrics: n.metrics,
	})
	if err != nil {
		return nil, fmt.Errorf("--redis: %w", err)
	}
	n.onStop(cache.Close)
	return cache, nil
}
