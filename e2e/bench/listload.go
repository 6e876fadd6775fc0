package main

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"

	"github.com/hoptrail/hoptrail/internal/link"
	"github.com/hoptrail/hoptrail/internal/sqlstore"
)

// loadListedLinks writes the links of listed into a data folder that has none. It goes around the store, which would take many
// minutes: SQLite makes the rows itself, each table in the order of its key, and builds the indexes last.
func loadListedLinks(ctx context.Context, data string, size int) error {
	path := filepath.Join(data, "links.sqlite")
	store, err := sqlstore.OpenSQLite(ctx, path)
	if err != nil {
		return err
	}
	for id := int64(1); id <= openFolders+1 && err == nil; id++ {
		err = store.AddFolder(ctx, &link.Folder{ID: id, Workspace: 1, Name: fmt.Sprint("Folder ", id), Limited: id == limitedFolder, CreatedAt: listEpoch})
	}
	if err := errors.Join(err, store.Close()); err != nil {
		return err
	}

	db, err := sql.Open("sqlite3", path)
	if err != nil {
		return err
	}
	defer db.Close()
	db.SetMaxOpenConns(1)
	var drop, create string
	err = db.QueryRowContext(ctx, `SELECT group_concat('DROP INDEX ' || name, ';'), group_concat(sql, ';')
		FROM sqlite_master WHERE type = 'index' AND tbl_name = 'links'`).Scan(&drop, &create)
	if err != nil {
		return err
	}
	topics, _ := json.Marshal(listTopics) // Strings always encode.
	_, err = db.ExecContext(ctx, fmt.Sprintf(loadScript, size, topics, listEpoch.UnixMilli(), drop, create, openFolders, limitedFolder, mailingStart(size)))
	return err
}

// loadScript must make what listed describes, with the id i+1 for the i-th link.
const loadScript = `
PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; PRAGMA cache_size = -500000; PRAGMA threads = 2;
CREATE TEMP TABLE numbers (i INTEGER PRIMARY KEY);
WITH RECURSIVE up (i) AS (SELECT 0 UNION ALL SELECT i + 1 FROM up LIMIT %[1]d) INSERT INTO numbers SELECT i FROM up;
CREATE TEMP TABLE topics (k INTEGER PRIMARY KEY, topic TEXT);
INSERT INTO topics SELECT key, value FROM json_each('%[2]s');
%[4]s;
INSERT INTO links (id, workspace_id, domain_id, slug, shelf, clicks, opening_clicks, used_clicks, max_clicks, archived, taken_down, sample,
	forward_query, pass_click_id, redirect_status, created_at, updated_at, deleted_at, starts_at, expires_at, password_hash, url, expired_url,
	title, tags, rules, variants, search_text, folder_id, external_id, created_by)
SELECT i + 1, 1, 1, slug, 0, max(0, i * 7919 %% 3000 - 2000), 0, 0, 0, 0, 0, 0,
	0, 0, 302, %[3]d + i * 1000, %[3]d + i * 1000, 0, 0, 0, '', 'https://example.com/' || product, '',
	topic, '["' || campaign || '"]', '', '', slug || ' ' || topic || ' example.com/' || product || ' ' || campaign,
	iif(i >= %[8]d, %[7]d, i / 2000 %% (%[6]d + 1)), iif(i >= %[8]d, 'crm-' || i, NULL), iif(i >= %[8]d, 'key-1', iif(i %% 100 = 0, '1', '2'))
FROM (
	SELECT i, topic, printf('%%08x', i * 2654435761 %% 4294967296) AS slug, printf('p%%04d', i %% 10000) AS product, printf('c%%04d', i / 2000) AS campaign
	FROM numbers CROSS JOIN topics ON k = i %% (SELECT count(*) FROM topics)
);
%[5]s;
INSERT INTO link_tags SELECT 1, printf('c%%04d', i / 2000), i + 1 FROM numbers;
INSERT INTO link_words SELECT 1, slug, id FROM links INDEXED BY links_address WHERE domain_id = 1 ORDER BY slug;
INSERT INTO link_words SELECT 1, tag, link_id FROM link_tags;
INSERT INTO link_words SELECT 1, 'com', i + 1 FROM numbers;
INSERT INTO link_words SELECT 1, 'example', i + 1 FROM numbers;
INSERT INTO link_words SELECT 1, printf('p%%04d', p.i), n.i * 10000 + p.i + 1 FROM numbers p CROSS JOIN numbers n
	WHERE p.i < 10000 AND n.i <= (%[1]d - 1 - p.i) / 10000;
INSERT INTO link_words SELECT 1, topic, i * kinds + k + 1 FROM (SELECT count(*) AS kinds FROM topics) CROSS JOIN topics CROSS JOIN numbers
	WHERE i <= (%[1]d - 1 - k) / kinds;
UPDATE counters SET value = %[1]d WHERE name = 'links';
`
