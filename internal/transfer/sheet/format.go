// Package sheet reads and writes tables as CSV, workbooks and NDJSON, a row at a time. It also writes Parquet.
package sheet

// Format is a kind of file. Its value is also the file name's extension.
type Format string

// The formats.
const (
	CSV    Format = "csv"
	XLSX   Format = "xlsx"
	NDJSON Format = "ndjson"
	// Parquet needs the types of its columns: see NewTypedWriter.
	Parquet Format = "parquet"
)

// ContentType returns the format's media type.
func (f Format) ContentType() string {
	switch f {
	case XLSX:
		return "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"
	case NDJSON:
		return "application/x-ndjson"
	case Parquet:
		return "application/vnd.apache.parquet"
	default:
		return "text/csv; charset=utf-8"
	}
}
