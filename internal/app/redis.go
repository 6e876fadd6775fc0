package app

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/hoptrail/hoptrail/internal/redis"
)

// RedisSettings name the shared cache of links, if there is one.
type RedisSettings struct {
	Redis         string
	RedisLifetime time.Duration
}

// openRedis opens the shared cache, if one is configured.
func (n *node) openRedis(ctx context.Context) error {
	s := n.settings.Redis
	if s.Redis == "" {
		return nil
	}
	if s.RedisLifetime < time.Second {
		return errors.New("--redis-lifetime must be 1s or more")
	}
	namespace, err := n.store.Secret(ctx, "redis_namespace")
	if err != nil {
		return err
	}
	n.shared, err = redis.Open(ctx, redis.Config{
		URL: s.Redis, Namespace: namespace[:10], Lifetime: s.RedisLifetime, Store: n.store, Log: n.log, Metrics: n.metrics,
	})
	if err != nil {
		return fmt.Errorf("--redis: %w", err)
	}
	n.onStop(n.shared.Close)
	return nil
}
