package admin

import (
	"context"
	"time"

	"github.com/hoptrail/hoptrail/api/internal/rest"
)

// PipelineHealth is how far clicks have got on their way to the statistics.
type PipelineHealth struct {
	CheckedAt time.Time         `json:"checked_at" doc:"The server's time, to compare the others with."`
	AsOf      time.Time         `json:"as_of" doc:"Every click before this time is in the statistics."`
	Dropped   int64             `json:"dropped" doc:"Clicks that were lost because a spool was full or its disk failed, or because Kafka refused them or deleted them unread."`
	SetAside  int64             `json:"set_aside" doc:"Records that could not be read."`
	Stages    []PipelineStage   `json:"stages"`
	Jobs      []BackgroundJob   `json:"jobs"`
	Warnings  []PipelineWarning `json:"warnings" doc:"What an admin should put right."`
}

// PipelineWarning is a fault in the set-up that a running process has found.
type PipelineWarning struct {
	Code    string `json:"code" doc:"few_replicas, few_in_sync, foreign_topic, foreign_clicks or undeclared_proxy. More may be added."`
	Message string `json:"message" doc:"What is wrong and what to do, in English."`
	Have    int    `json:"have" doc:"For few_replicas and few_in_sync, the topic's figure. Otherwise 0."`
	Want    int    `json:"want" doc:"What that figure should be."`
	Address string `json:"address,omitempty" doc:"For undeclared_proxy, the proxy's."`
}

// BackgroundJob is the last run of one job, in whichever process ran it.
type BackgroundJob struct {
	Name        string     `json:"name"`
	RanAt       time.Time  `json:"ran_at" doc:"When its last run ended. For a frequent job in another process, up to a minute old."`
	Failing     bool       `json:"failing" doc:"Its last run failed."`
	Stopped     bool       `json:"stopped" doc:"For 2 minutes no process has had it in its care: that process has ended, or the job was turned off."`
	SucceededAt *time.Time `json:"succeeded_at"`
	FailedAt    *time.Time `json:"failed_at"`
	Failure     string     `json:"failure" doc:"The cause of its last failure, also after a later success."`
}

// PipelineStage is the latest report of one spool or collector.
type PipelineStage struct {
	Name          string     `json:"name"`
	Role          string     `json:"role" enum:"spool,collector"`
	ReportedAt    time.Time  `json:"reported_at"`
	Through       *time.Time `json:"through" doc:"It has passed on every click before this time."`
	Trouble       string     `json:"trouble,omitempty" enum:"stuck,dropping" doc:"Absent while all is well. stuck: clicks have waited 30 s with no progress. dropping: it has just lost clicks."`
	BacklogBytes  int64      `json:"backlog_bytes" doc:"What a spool has not yet passed on."`
	BacklogClicks int64      `json:"backlog_clicks" doc:"What a collector has not yet read from Kafka."`
	Dropped       int64      `json:"dropped"`
	SetAside      int64      `json:"set_aside"`
}

func (h Routes) pipeline(ctx context.Context, caller rest.Caller, _ *struct{}) (*rest.Reply[PipelineHealth], error) {
	health, statuses, err := h.Instance.Health(ctx, caller.Actor)
	shown := PipelineHealth{
		CheckedAt: time.Now().UTC(), AsOf: health.AsOf, Dropped: health.Dropped, SetAside: health.SetAside,
		Stages: []PipelineStage{}, Jobs: []BackgroundJob{}, Warnings: []PipelineWarning{},
	}
	for _, w := range health.Warnings {
		shown.Warnings = append(shown.Warnings, PipelineWarning(w))
	}
	for _, j := range statuses {
		shown.Jobs = append(shown.Jobs, BackgroundJob{
			Name: j.Name, RanAt: j.RanAt, Failing: j.Failing(), Stopped: j.Stopped(shown.CheckedAt),
			SucceededAt: rest.OrNull(j.SucceededAt), FailedAt: rest.OrNull(j.FailedAt), Failure: j.Failure,
		})
	}
	for _, s := range health.Stages {
		shown.Stages = append(shown.Stages, PipelineStage{
			Name: s.Name, Role: s.Role, Trouble: string(s.Trouble), ReportedAt: s.ReportedAt, Through: rest.OrNull(s.Through),
			BacklogBytes: s.Bytes, BacklogClicks: s.Clicks, Dropped: s.Dropped, SetAside: s.SetAside,
		})
	}
	return &rest.Reply[PipelineHealth]{Body: shown}, err
}
