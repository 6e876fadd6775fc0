module github.com/hoptrail/hoptrail/e2e

go 1.26.0

require github.com/hoptrail/hoptrail v0.0.0

require github.com/google/go-cmp v0.7.0 // indirect

replace github.com/hoptrail/hoptrail => ../
