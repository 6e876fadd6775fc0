//go:build cluster

package cluster

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	goredis "github.com/redis/go-redis/v9"

	"github.com/hoptrail/hoptrail/e2e/harness"
	"github.com/hoptrail/hoptrail/e2e/services"
)

// ownRedis gives a stack a Redis that the test may kill, and returns it with a client.
func ownRedis(t *testing.T, s *Stack, options services.Options) (*services.Server, *goredis.Client) {
	t.Helper()
	server, err := services.Redis(t.TempDir(), options)
	harness.Must(t, err)
	harness.Must(t, server.Start())
	s.Redis = server.Setting
	client := goredis.NewClient(&goredis.Options{Addr: server.Address, Password: options.Password})
	t.Cleanup(func() {
		client.Close()
		harness.Must(t, server.Kill())
	})
	return server, client
}

func redisLookups(t *testing.T, p *harness.Process, result string) float64 {
	t.Helper()
	count, err := p.ReadMetric(t.Context(), `hoptrail_redis_lookups_total{result="`+result+`"}`)
	harness.Must(t, err)
	return count
}

func TestANewLinkIsWrittenThroughToRedisWithALifetime(t *testing.T) {
	t.Parallel()
	s := Fresh(t)
	_, redis := ownRedis(t, s, services.Options{Password: "redis-secret"})
	api, redirector := s.Prepare(t, "api", "--redis-lifetime", "10m"), s.Prepare(t, "redirector")
	StartTogether(t, api, redirector)
	api.Create(t, harness.Object{"slug": "Kq7", "url": "https://example.com/upper"})
	api.Create(t, harness.Object{"slug": "kQ7", "url": "https://example.com/lower", "password": "sesame"})

	keys := redis.Keys(t.Context(), "*").Val()
	harness.Equal(t, "entries", len(keys), 2)
	for _, key := range keys {
		if left := redis.TTL(t.Context(), key).Val(); left <= 0 || left > 10*time.Minute {
			t.Errorf("%s has %v left", key, left)
		}
	}
	redirector.Answers(t, "/Kq7", "302 https://example.com/upper")
	redirector.Answers(t, "/kQ7", "200")
	harness.Equal(t, "hits", redisLookups(t, redirector, "hit"), 2)

	// An entry that cannot be read is a miss, and is replaced.
	api.Create(t, harness.Object{"slug": "spoilt", "url": "https://example.com/"})
	key := redis.Keys(t.Context(), "*:spoilt").Val()[0]
	harness.Must(t, redis.Set(t.Context(), key, "garbage", 0).Err())
	redirector.Answers(t, "/spoilt", "302 https://example.com/")
	if value := redis.Get(t.Context(), key).Val(); !strings.Contains(value, "https://example.com/") {
		t.Errorf("the entry is %q", value)
	}

	s.Redis = strings.Replace(s.Redis, "redis-secret", "wrong-secret", 1)
	refused := s.Prepare(t, "redirector")
	if err := refused.Start(); err == nil || !strings.Contains(refused.Output(), "--redis: the server refuses the credentials") {
		t.Errorf("a wrong password gave %v", err)
	}
	if output := api.Output() + redirector.Output() + refused.Output(); strings.Contains(output, "-secret") {
		t.Errorf("a password is in the log:\n%s", output)
	}
}

func TestRedisNeverMakesAnAnswerStale(t *testing.T) {
	t.Parallel()
	s := Fresh(t)
	server, redis := ownRedis(t, s, services.Options{})
	api, one, two := s.Prepare(t, "api"), s.Prepare(t, "redirector"), s.Prepare(t, "redirector")
	StartTogether(t, api, one, two)
	paths := map[string]string{}
	for _, slug := range []string{"busy", "edited", "deleted", "purged", "untouched"} {
		paths[slug] = "/links/" + api.Create(t, harness.Object{"slug": slug, "url": "https://example.com/old"}).ID
	}
	// Only "busy" is visited at first, so the others are in Redis and in no redirector's memory.
	editReachesBoth := func(while string) {
		t.Helper()
		url := "https://example.com/" + while
		api.Call(t, http.MethodPatch, paths["busy"], harness.Object{"url": url}).Expect(t, http.StatusOK)
		api.Create(t, harness.Object{"slug": "new-" + while, "url": url})
		time.Sleep(time.Second)
		for _, p := range []*harness.Process{one, two} {
			p.Answers(t, "/busy", "302 "+url)
			p.Answers(t, "/new-"+while, "302 "+url)
		}
	}
	editReachesBoth("up")
	editReachesBoth("still-up")

	harness.Must(t, server.Kill())
	api.Call(t, http.MethodPatch, paths["edited"], harness.Object{"url": "https://example.com/new"})
	api.Call(t, http.MethodDelete, paths["deleted"], nil)
	api.Call(t, http.MethodDelete, paths["purged"]+"?purge=true", nil)
	editReachesBoth("down")
	// This one starts without Redis, and has seen none of the changes happen.
	late := s.Start(t, "redirector")

	harness.Must(t, server.Start())
	harness.Eventually(t, time.Minute, "the old entries are back", 4, func() int { return len(redis.Keys(t.Context(), "*ed").Val()) })
	for _, p := range []*harness.Process{late, one} {
		misses := redisLookups(t, p, "miss")
		harness.Eventually(t, time.Minute, "Redis is asked again", true, func() bool {
			p.Visit(t, fmt.Sprint("/unknown", time.Now().UnixNano()))
			return redisLookups(t, p, "miss") > misses
		})
		p.Answers(t, "/edited", "302 https://example.com/new")
		p.Answers(t, "/deleted", "404")
		p.Answers(t, "/purged", "404")
		p.Answers(t, "/untouched", "302 https://example.com/old")
	}
	harness.Equal(t, "entries that the late redirector met", redisLookups(t, late, "hit"), 4)

	harness.Must(t, redis.ClientPause(t.Context(), time.Minute).Err())
	editReachesBoth("hung")
	if redisLookups(t, two, "unavailable") == 0 || !strings.Contains(two.Output(), "waiting for Redis") {
		t.Errorf("the outage shows nowhere:\n%s", two.Output())
	}
}
