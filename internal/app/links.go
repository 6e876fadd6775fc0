package main

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/hoptrail/hoptrail/api"
	"github.com/hoptrail/hoptrail/internal/conversion"
	"github.com/hoptrail/hoptrail/internal/link"
	"github.com/hoptrail/hoptrail/internal/password"
	"github.com/hoptrail/hoptrail/internal/stats"
	"github.com/hoptrail/hoptrail/pkg/shortcode"
)

type linkFlags struct {
	CodeStrategy   string        `default:"scrambled" enum:"scrambled,sequence,hashids,md5" help:"How codes are made: scrambled, sequence, hashids or md5."`
	CodeAlphabet   string        `default:"base62" help:"Characters of codes: base62, base36, or the characters themselves."`
	CodeLength     int           `default:"7" help:"Length of the shortest code, from 3 to 12. Codes grow when a length is used up."`
	CodeSalt       string        `help:"Key of the scrambled and hashids strategies. A random one is stored if not set."`
	DefaultTTL     time.Duration `name:"default-ttl" help:"Lifetime of links that name no expiry, such as 720h. None if not set."`
	AllowedSchemes []string      `help:"Schemes allowed in destinations beside http and https, such as mailto,tel."`
}

// newLinks returns the link service, which erases the clicks of the links that it purges.
func (n *node) newLinks(ctx context.Context, flags linkFlags, base link.Origin, clicks stats.Store) (*link.Service, error) {
	if flags.DefaultTTL < 0 {
		return nil, errors.New("--default-ttl cannot be negative")
	}
	salt, err := n.store.Secret(ctx, "codes")
	if err != nil {
		return nil, err
	}
	codes, err := shortcode.New(shortcode.Config{
		Strategy: shortcode.Strategy(flags.CodeStrategy), Alphabet: flags.CodeAlphabet, Length: flags.CodeLength, Salt: cmp.Or(flags.CodeSalt, salt),
	})
	if err != nil {
		return nil, err
	}
	options := link.Options{
		Base: base, Codes: codes, Hasher: password.NewHasher(), Now: time.Now, Schemes: flags.AllowedSchemes, DefaultTTL: flags.DefaultTTL,
		Purged: func(ctx context.Context, ids []int64) {
			if err := clicks.EraseLinks(ctx, ids); err != nil {
				n.log.Warn("a collector will erase the clicks of purged links later", "error", err)
			}
		},
	}
	if n.shared != nil {
		options.Warm = n.shared.Warm
	}
	return link.NewService(n.store, options)
}

func (n *node) wireLinks(ctx context.Context, flags apiFlags, config *api.Config) (err error) {
	if config.Links, err = n.newLinks(ctx, flags.linkFlags, config.Base, config.Clicks); err != nil {
		return err
	}
	secret, err := n.store.Secret(ctx, conversion.SecretName)
	config.Conversions = &conversion.Service{
		Signer: conversion.Signer{Secret: secret}, Links: config.Links, Clicks: config.Clicks, Horizon: n.store.Horizon, Now: time.Now,
	}
	return err
}
