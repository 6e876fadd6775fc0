// Command cities writes the harness's GeoIP file of cities to the path that it is given, for the browser tests.
package main

import (
	"log"
	"os"

	"github.com/hoptrail/hoptrail/e2e/harness"
)

func main() {
	if len(os.Args) != 2 {
		log.Fatal("usage: cities FILE")
	}
	if err := harness.WriteMMDB(os.Args[1], "GeoLite2-City", harness.Cities...); err != nil {
		log.Fatal(err)
	}
}
