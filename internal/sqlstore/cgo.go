//go:build cgo

package sqlstore

const hasSQLite = true
