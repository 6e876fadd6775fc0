package main

// benchmark measures one part of the product and reports its rows.
type benchmark struct {
	name string
	run  func(*bench) error
}

// benchmarks lists them in the order of the table.
func benchmarks() []benchmark {
	return []benchmark{
		// Redirects.
		{"redirector", benchRedirector},
		{"serve", benchServe},
		{"tls", benchTLS},
		{"earlier", benchEarlier},
		{"disturbed", benchDisturbed},
		{"idle", benchIdle},

		// Staying alive.
		{"memory", benchMemory},
		{"soak", benchSoak},

		// Collecting clicks.
		{"collector", benchCollector},
		{"verdicts", benchVerdicts},
		{"webhooks", benchWebhooks},

		// Statistics.
		{"duckdb", benchDuckDB},
		{"clickhouse", benchClickHouse},

		// The dashboard.
		{"browser", benchPageLoad},

		// Lists of links.
		{"lists", listLinks},

		// Moving data in and out.
		{"import", benchImport},
		{"export", benchExport},
	}
}
