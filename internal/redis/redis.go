// Package redis is a cache of links that redirectors share, to spare the link store.
//
// Nothing is ever removed from it, since a removal can be lost while Redis is down. Instead each entry says where
// the change feed stood before the link was read. A redirector ignores an entry older than a change it knows.
package redis

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"maps"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"
	goredis "github.com/redis/go-redis/v9"
	"github.com/redis/go-redis/v9/logging"
	"github.com/redis/go-redis/v9/maintnotifications"

	"github.com/hoptrail/hoptrail/internal/link"
)

const (
	// patience is short, because the link store can answer in Redis's place.
	patience = 250 * time.Millisecond
	// pause is how long Redis is left alone after a failure, so that a hung one delays few visitors.
	pause = time.Second
)

// Store is the link store.
type Store interface {
	LastChange(ctx context.Context) (int64, error)
	LinksByID(ctx context.Context, ids []int64) (map[int64]link.Link, error)
}

// Config is what a Cache needs.
type Config struct {
	// URL starts with redis:// or rediss://.
	URL string
	// Namespace keeps apart the installs that use one Redis.
	Namespace string
	Lifetime  time.Duration
	Store     Store
	Log       *slog.Logger
	Metrics   prometheus.Registerer
}

// Cache is the shared cache. A failure of Redis is logged, and is otherwise a miss.
type Cache struct {
	config  Config
	client  *goredis.Client
	lookups *prometheus.CounterVec
	// retryAt is in Unix nanoseconds, and 0 while Redis answers.
	retryAt atomic.Int64
}

// Open connects to Redis. It refuses wrong credentials, but does not wait for a missing server: links work without it.
func Open(ctx context.Context, config Config) (*Cache, error) {
	options, err := goredis.ParseURL(config.URL)
	if err != nil {
		// The parser's own message would repeat the password.
		return nil, errors.New("the address is not like redis://:password@host:6379/0, or rediss:// for TLS")
	}
	options.ContextTimeoutEnabled, options.MaxRetries, options.DialerRetries = true, -1, 1
	options.MaintNotificationsConfig = &maintnotifications.Config{Mode: maintnotifications.ModeDisabled}
	logging.Disable() // The client would write a line of its own for each failed call.
	c := &Cache{config: config, client: goredis.NewClient(options)}
	c.lookups = promauto.With(config.Metrics).NewCounterVec(prometheus.CounterOpts{
		Name: "hoptrail_redis_lookups_total", Help: "Look-ups in the shared link cache, by result: hit, miss or unavailable.",
	}, []string{"result"})

	ctx, cancel := context.WithTimeout(ctx, 3*time.Second)
	defer cancel()
	err = c.client.Ping(ctx).Err()
	if goredis.IsAuthError(err) {
		return nil, errors.Join(fmt.Errorf("the server refuses the credentials: %w", err), c.Close())
	}
	if c.inCluster(ctx, err) {
		config.Log.Warn("Redis Cluster is not supported, so links that this node does not hold come from the link store; name a single server, or none",
			"address", options.Addr)
	}
	c.note(err)
	return c, nil
}

// inCluster reports whether the server is a node of a cluster, which would answer for only a part of the keys. Such a
// node refuses the ping itself if the address names a database other than 0.
func (c *Cache) inCluster(ctx context.Context, pingErr error) bool {
	if pingErr != nil {
		return strings.Contains(pingErr.Error(), "not allowed in cluster mode")
	}
	return strings.Contains(c.client.Info(ctx, "cluster").Val(), "cluster_enabled:1")
}

// Ping returns an error unless the server answers.
func (c *Cache) Ping(ctx context.Context) error { return c.client.Ping(ctx).Err() }

// Close closes the connections.
func (c *Cache) Close() error { return c.client.Close() }

// Get returns what a redirector needs of the link at an address, and where the change feed stood before it was read.
func (c *Cache) Get(ctx context.Context, a link.Address) (l link.Link, readAt int64, found bool) {
	var value []byte
	answered := c.call(ctx, func(ctx context.Context) (err error) {
		if value, err = c.client.Get(ctx, c.key(a)).Bytes(); errors.Is(err, goredis.Nil) {
			return nil
		}
		return err
	})
	l, readAt, err := decode(a, value)
	result := "hit"
	if !answered {
		result = "unavailable"
	} else if err != nil {
		result = "miss"
	}
	c.lookups.WithLabelValues(result).Inc()
	return l, readAt, result == "hit"
}

// Put stores links that were read when the change feed had reached readAt.
func (c *Cache) Put(ctx context.Context, readAt int64, links ...link.Link) {
	c.call(ctx, func(ctx context.Context) error {
		batch := c.client.Pipeline()
		for i := range links {
			value, err := encode(&links[i], readAt)
			if err != nil {
				return err
			}
			batch.Set(ctx, c.key(links[i].Address()), value, c.config.Lifetime)
		}
		_, err := batch.Exec(ctx)
		return err
	})
}

// Warm stores new links. It reads them again, because an entry must be read after the position that it names.
func (c *Cache) Warm(ctx context.Context, created []*link.Link) {
	if time.Now().UnixNano() < c.retryAt.Load() {
		return
	}
	ids := make([]int64, len(created))
	for i, l := range created {
		ids[i] = l.ID
	}
	readAt, err := c.config.Store.LastChange(ctx)
	var byID map[int64]link.Link
	if err == nil {
		byID, err = c.config.Store.LinksByID(ctx, ids)
	}
	if err != nil {
		c.config.Log.Warn("new links were not put in Redis", "error", err)
		return
	}
	c.Put(context.WithoutCancel(ctx), readAt, slices.Collect(maps.Values(byID))...)
}

func (c *Cache) key(a link.Address) string {
	return fmt.Sprintf("hoptrail:%s:link%d:%d:%s", c.config.Namespace, version, a.Domain, a.Slug)
}

// call reports whether Redis did what was asked. After a failure, one caller in each pause tries again.
func (c *Cache) call(ctx context.Context, ask func(context.Context) error) bool {
	now := time.Now()
	if at := c.retryAt.Load(); at != 0 && (now.UnixNano() < at || !c.retryAt.CompareAndSwap(at, now.Add(pause).UnixNano())) {
		return false
	}
	brief, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	err := ask(brief)
	if ctx.Err() == nil {
		c.note(err)
	}
	return err == nil
}

func (c *Cache) note(err error) {
	address := c.client.Options().Addr
	if err == nil {
		if c.retryAt.Swap(0) != 0 {
			c.config.Log.Info("Redis answers again", "address", address)
		}
	} else if c.retryAt.Swap(time.Now().Add(pause).UnixNano()) == 0 {
		c.config.Log.Warn("waiting for Redis; links come from the link store meanwhile", "address", address, "error", err)
	}
}
