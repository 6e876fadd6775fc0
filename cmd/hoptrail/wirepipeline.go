package main

import (
	"context"
	"os"

	"github.com/hoptrail/hoptrail/api"
	"github.com/hoptrail/hoptrail/pkg/pipeline"
)

func (n *node) wirePipeline(_ context.Context, _ apiFlags, config *api.Config) error {
	config.Pipeline = pipeline.NewMonitor(n.store, true, n.log)
	return nil
}

// watchSpool reports on a spool that a collector of this process reads.
func (n *node) watchSpool(ctx context.Context, backlog func() pipeline.Backlog) error {
	id, err := n.spoolID()
	if err != nil {
		return err
	}
	name, _ := os.Hostname()
	task, err := pipeline.NewMonitor(n.store, true, n.log).Enroll(ctx, pipeline.Part{Name: name, Role: pipeline.RoleSpool, Spool: id, Backlog: backlog})
	if err == nil {
		n.start("pipeline reports", task)
	}
	return err
}
