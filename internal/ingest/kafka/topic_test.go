package kafka

import (
	"log/slog"
	"strings"
	"testing"
)

func TestABadConfigurationIsRefusedWithoutItsPassword(t *testing.T) {
	for want, change := range map[string]func(*Config){
		"host:9092":     func(c *Config) { c.Brokers = []string{"kafka://ann:hunter2@broker:9092"} },
		"no scheme":     func(c *Config) { c.Brokers = []string{"broker"} },
		"topic name":    func(c *Config) { c.Topic = "my clicks" },
		"partitions":    func(c *Config) { c.Partitions = 0 },
		"both a user":   func(c *Config) { c.Password = "hunter2" },
		"SCRAM forbids": func(c *Config) { c.User, c.Password = "ann", "hunter2\a" },
	} {
		config := Config{Brokers: []string{"broker:9092"}, Topic: "clicks", Partitions: 1, Mechanism: "scram-sha-512"}
		change(&config)
		_, err := Open(config, slog.New(slog.DiscardHandler))
		if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("want an error about %q, got %v", want, err)
		}
	}
}
