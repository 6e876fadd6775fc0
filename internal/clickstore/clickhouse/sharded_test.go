package clickhouse

import (
	"io/fs"
	"regexp"
	"strings"
	"testing"
)

// migrationStatements returns the statements of all migrations, without their comments.
func migrationStatements(t *testing.T) (statements []string) {
	names, err := fs.Glob(migrations, "migrations/*.sql")
	if err != nil || len(names) == 0 {
		t.Fatalf("found the migrations %v: %v", names, err)
	}
	for _, name := range names {
		script, err := migrations.ReadFile(name)
		if err != nil {
			t.Fatal(err)
		}
		for statement := range strings.SplitSeq(comment.ReplaceAllString(string(script), ""), ";\n") {
			if statement = strings.TrimSpace(statement); statement != "" {
				statements = append(statements, statement)
			}
		}
	}
	return statements
}

func TestEveryMigrationCanRunOnEachShardByItself(t *testing.T) {
	hasKey := regexp.MustCompile(`\bORDER BY \(?\w+[,)\s;]`)
	for _, sql := range migrationStatements(t) {
		var needs string
		switch {
		case needsOtherShards(sql):
			needs = errReadsOneShard.Error()
		case strings.HasPrefix(sql, "CREATE"):
			if !plainEngine.MatchString(sql) || !hasKey.MatchString(sql+";") {
				needs = "write it as CREATE TABLE IF NOT EXISTS, with ENGINE = one of the MergeTree family, and an ORDER BY of columns to shard by"
			}
		case strings.HasPrefix(sql, "INSERT"):
			if !copiesRows.MatchString(sql) {
				needs = "each shard would get a copy of these rows, so insert them from Go"
			}
		case !strings.HasPrefix(sql, "ALTER TABLE") && !strings.HasPrefix(sql, "TRUNCATE"):
			needs = "teach cluster.distribute what this statement means for the Distributed tables"
		}
		if needs != "" {
			t.Errorf("this cannot run with --clickhouse-cluster: %s\n%s", needs, sql)
		}
	}
}

func TestAStatementThatWouldSeeOneShardsRowsIsKnown(t *testing.T) {
	for sql, want := range map[string]bool{
		"ALTER TABLE builds DELETE WHERE build IN (1, 2)":                                                        false,
		"INSERT INTO writes (workspace, day, begun, finished) SELECT DISTINCT workspace, day, 1, 1 FROM writes":  false,
		"ALTER TABLE slots DELETE WHERE build NOT IN (SELECT build FROM builds)":                                 true,
		"INSERT INTO writes (workspace, day) SELECT DISTINCT workspace, day FROM clicks":                         true,
		"INSERT INTO writes (day) SELECT day FROM writes WHERE day IN (SELECT day FROM writes WHERE begun > 10)": true,
	} {
		if got := needsOtherShards(sql); got != want {
			t.Errorf("%s: got %v", sql, got)
		}
	}
}

func TestAShardKnowsTheKeysThatAreSentToIt(t *testing.T) {
	l := layout{{"a:1", 1, 1, 2, true}, {"b:1", 2, 1, 3, true}, {"c:1", 3, 1, 1, true}}
	if got, want := l.holds(l[1], "k"), "k % 6 >= 2 AND k % 6 < 5"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	// Servers have stored this text, and stored rows were placed by these keys.
	if got, want := l.place(l[1]), "shard 2 of 3 (weights [2 3 1], replicas 1)"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	for name, want := range map[string]string{"clicks": "cityHash64(id)", "conversions": "cityHash64(click)", "writes": "cityHash64(workspace, day)"} {
		if got := (table{Name: name, PrimaryKey: "workspace, day"}).shardingKey(); got != want {
			t.Errorf("%s is sharded by %s, want %s", name, got, want)
		}
	}
}

func TestAClusterThatCouldCountWronglyIsRefused(t *testing.T) {
	for cause, l := range map[string]layout{
		"":                     {{"a:1", 1, 1, 1, true}, {"b:1", 1, 2, 1, true}, {"c:1", 2, 1, 1, true}, {"d:1", 2, 2, 1, true}},
		"lists a:1 twice":      {{"a:1", 1, 1, 1, true}, {"a:1", 2, 1, 1, true}},
		"must have as many":    {{"a:1", 1, 1, 1, true}, {"b:1", 1, 2, 1, true}, {"c:1", 2, 1, 1, true}},
		"internal_replication": {{"a:1", 1, 1, 1, false}, {"b:1", 1, 2, 1, false}},
	} {
		if err := l.check(); (err == nil) != (cause == "") || err != nil && (!strings.Contains(err.Error(), cause) || !hopeless(err)) {
			t.Errorf("%v gives %v, want %q", l, err, cause)
		}
	}
}
